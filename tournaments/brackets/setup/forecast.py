"""How many matches a tournament will have, and how long they may take."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

from django.core.exceptions import ValidationError

from arena_game import GAMES
from engine import formats
from engine.banding import LOOKS
from engine.referee.filling import spare_seats
from tournaments.brackets.marking.forecast import seconds_to_mark
from tournaments.brackets.models import Entrant, Tournament
from tournaments.brackets.running.pacing import Pacing
from tournaments.games.known import known_game
from tournaments.ladders.outlook import Outlook
from tournaments.players.names import HOUSE
from tournaments.submissions.models import Version, VersionStatus

MOST_MATCHES = 20_000
MOST_DAYS = 90  # of one worker's time, at the worst


@dataclass(frozen=True)
class Forecast:
    preview: formats.Preview
    at_once: int  # matches
    likely_seconds: float
    # If every bot uses all its time, and every knockout match stays tied. With bands, if every
    # verdict goes to the cap.
    worst_seconds: float


def checked_preview(tournament: Tournament, entrants: int) -> formats.Preview:
    """A tournament's rounds.

    Raises ValidationError, in words for the organiser, if it cannot be played.
    """
    if reason := known_game(tournament.game).why_unavailable(table_size=tournament.table_size):
        raise ValidationError(reason)
    try:
        preview = formats.preview(tournament.setup, entrants)
    except formats.SetupError as error:
        raise ValidationError(str(error)) from None
    if preview.most_matches > MOST_MATCHES:
        raise ValidationError(
            f"That is {preview.most_matches:,} matches, and the limit is {MOST_MATCHES:,}. "
            "Choose fewer rounds or repeats, or Swiss."
        )
    days = _worst(tournament, preview, at_once=1) / 86_400
    if days > MOST_DAYS:
        raise ValidationError(
            f"If the bots use all their time, this keeps a core busy for {days:,.0f} days, and the "
            f"limit is {MOST_DAYS}. Choose fewer deals, a shorter clock or fewer matches."
        )
    return preview


def forecast(tournament: Tournament, entrants: Sequence[Entrant]) -> Forecast:
    """Forecast a tournament from its entrants' own paces. Raises as `checked_preview` does."""
    workers = Outlook().workers
    at_once = max(round(workers), 1)
    house = Version.objects.filter(
        bot__owner__username=HOUSE, bot__game=tournament.game, status=VersionStatus.ACTIVE
    )
    rivals = list(house.filter(bot__name__in=tournament.house_bots).values_list("pk", flat=True))
    versions = [each.version_id for each in entrants if each.version_id]
    pacing = Pacing(tournament, versions, rivals)
    if tournament.has_bands:
        usual, most = seconds_to_mark(tournament, pacing, versions, rivals)
        pairs = len(versions) * len(rivals)
        looks = formats.Preview((), 1, len(LOOKS), pairs, pairs * len(LOOKS))
        return Forecast(looks, at_once, usual / workers, most / workers)
    preview = checked_preview(tournament, len(entrants))
    likely = pacing.rounds_seconds(preview.rounds, workers)
    worst = _worst(tournament, preview, at_once)
    return Forecast(preview, at_once, min(likely, worst), worst)


def _waves(round: formats.RoundPreview, at_once: int) -> int:
    """How many matches in a row the round takes. The next round waits for its last match."""
    return math.ceil(sum(round.matches.values()) / at_once)


def _worst(tournament: Tournament, preview: formats.Preview, at_once: int) -> float:
    seconds = 0.0
    for round in preview.rounds:
        if seats := max(round.matches, default=0):
            seats += spare_seats(seats, GAMES[tournament.game].table_sizes)
            deals = tournament.deals + formats.MAX_EXTRA_DEALS * round.knockout
            seconds += _waves(round, at_once) * tournament.worst_seconds(seats, deals)
    return seconds
