"""How quickly versions play: by a ladder's own matches where it has some, else by their checks."""

from collections.abc import Collection
from typing import Any

import msgspec

from engine.scheduling.costs import INSTANT, Pace, Timing, blended
from tournaments.ladders.models import Rating
from tournaments.matches.models import Match, Seat
from tournaments.matches.terms import Terms, game_length
from tournaments.submissions.models import Version

LEAST_SECONDS = 1e-4  # for a game, since a pace of 0 is none


def paces_of(version_ids: Collection[int], terms: Terms, table_size: int) -> dict[int, Pace]:
    """The pace of each version under these terms."""
    alike = Rating.objects.filter(
        version__in=version_ids,
        pace__gt=0,
        ladder__table_size=table_size,
        ladder__move_ms=terms.move_ms,
        ladder__reserve_ms=terms.reserve_ms,
    )
    on_ladders = dict(alike.order_by("games", "pk").values_list("version", "pace"))
    timings = Version.objects.filter(pk__in=version_ids).values_list("pk", "timing")
    return {pk: pace_of(timing, on_ladders.get(pk, 0), terms, table_size) for pk, timing in timings}


def pace_of(timing: Any, on_ladder: float, terms: Terms, table_size: int) -> Pace:
    """A version's pace, from its stored timing and its rating's pace. It may lack either."""
    pace = INSTANT
    if timing:
        checked = msgspec.convert(timing, Timing)
        length = 1 if on_ladder else game_length(terms.game, table_size, checked.table_size)
        pace = checked.pace(terms.limits, length)
    return Pace(pace.start, on_ladder or pace.game)


def pace_after(match: Match, seat: Seat, rating: Rating) -> float:
    """The rating's pace once this match is counted.

    The seats share the match's whole time, so a busy host and the referee's work count too.
    """
    seats = match.owned_seats
    all_seconds = sum(each.seconds for each in seats)
    share = seat.seconds / all_seconds if all_seconds else 1 / len(seats)
    start = pace_of(seat.version.timing, LEAST_SECONDS, match, len(seats)).start
    seconds = max(share * match.seconds - len(seats) * start, 0)
    known_games = rating.games if rating.pace else 0
    return max(blended(rating.pace, known_games, seconds, match.games), LEAST_SECONDS)
