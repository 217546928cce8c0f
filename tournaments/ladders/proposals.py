"""Proposing the matches that one ladder needs next."""

from collections import Counter
from collections.abc import Callable, Collection, Mapping, Sequence
from itertools import islice
from random import Random
from typing import NamedTuple

from engine.rating.matchmaking import Candidate
from engine.scheduling.planner import Field, LadderMatch, plan
from tournaments.jobs.routing import Need
from tournaments.ladders.models import Ladder
from tournaments.players.names import HOUSE

UNKNOWN_PACE = 1.0  # seconds
LEAST_PACE = 0.01


class Booking(NamedTuple):
    """A seat in a ladder match that is waiting or running."""

    match: int
    ladder: int
    original: int
    owner: int
    pace: float


class Contender(NamedTuple):
    version: int
    owner: int
    house: bool
    pace: float  # the worker seconds that it is expected to take
    new: bool  # a player's version that waits for a rank


class Proposal(NamedTuple):
    seats: list[Contender]
    debut: bool  # it is the first match of a player's version


def propose(
    ladder: Ladder,
    count: int,
    bookings: Sequence[Booking],
    seconds: Mapping[int, float],
    rng: Random,
    can_run: Callable[[Collection[Need]], bool] = lambda _: True,
    resting: Collection[int] = (),
) -> list[Proposal]:
    """Up to `count` tables, from the bookings of this ladder and the worker time of all.

    The `resting` versions get no seat, unless they are the house's.
    """
    if ladder.in_final:
        booked = len({booking.match for booking in bookings})
        count = min(count, ladder.final_matches - ladder.final_played - booked)
        seconds = {}  # a slow bot has the same right to its place in the final table
    pending = Counter(original for _, original in {(b.match, b.original) for b in bookings})
    rows = ladder.ratings.playing().values_list(
        *("original", "version", "version__bot__owner", "version__bot__owner__username"),
        *("elo", "error", "margin", "games", "imprecise", "matches_to_confirm", "pace"),
        *("version__language", "version__source__libraries", "version__source__build_failures"),
    )
    candidates, contenders, untried = {}, {}, set()
    needs = {}
    for original, version, owner, name, *figures in rows:
        elo, error, margin, games, imprecise, matches_to_confirm, pace, *need = figures
        needs[original] = Need.of(*need)
        house, booked = name == HOUSE, pending[original]
        if not can_run([needs[original]]) or (version in resting and not house):
            continue
        candidates[original] = Candidate(
            original,
            None if house else owner,
            elo,
            error,
            margin,
            games,
            imprecise,
            booked * ladder.games_per_match,
            matches_to_confirm * ladder.games_per_match,
        )
        new = (imprecise or matches_to_confirm > 0) and not house and not ladder.in_final
        contenders[original] = Contender(version, owner, house, expected(pace), new)
        if new and not games and not booked:
            untried.add(original)
    if any(contender.new for contender in contenders.values()):
        # In a new arena the house waits for its ranks too, but nobody is watching for those.
        for original in [original for original in contenders if contenders[original].house]:
            candidates[original] = candidates[original]._replace(provisional=False)
    field = Field(
        ladder.pk,
        list(candidates.values()),
        ladder.table_size,
        ladder.deals,
        ladder.anchor_id(),
        by_points=ladder.stretch is not None,
    )
    planned = islice(plan([field], seconds, rng), max(count, 0))
    tables = [match.versions for match in planned if isinstance(match, LadderMatch)]
    proposals = []
    for table in tables:
        if not can_run([needs[original] for original in table]):
            continue
        seats = [contenders[original] for original in table]
        proposals.append(Proposal(seats, debut=not untried.isdisjoint(table)))
        untried.difference_update(table)
    return sorted(proposals, key=lambda table: not table.debut)


def expected(last_pace: float) -> float:
    return max(last_pace, LEAST_PACE) if last_pace else UNKNOWN_PACE
