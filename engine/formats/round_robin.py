"""Schedules in which everyone meets everyone."""

from functools import lru_cache

import numpy as np

from .seating import Integers, even_tables, improve, members

Round = tuple[tuple[int, ...], ...]

SWEEPS = 12  # passes over all rounds before the search concedes that it needs one more
MEETING = 16  # the cost of one meeting, against the jitter that moves the search off plateaus
SHORTFALL = 3  # how much worse a missing meeting is than one too many
FAIR_GAP = 2  # if one pair meets more often than another by more than this, try longer schedules
SPARE_ROUNDS = 4  # longer by at most this


@lru_cache(maxsize=64)
def schedule(entrants: int, table_size: int, repeats: int) -> tuple[Round, ...]:
    """Rounds of tables of indexes from 0, in which each pair meets at least `repeats` times."""
    if entrants <= table_size:
        return ((tuple(range(entrants)),),) * repeats
    if table_size == 2:
        return _berger(entrants) * repeats
    if entrants == table_size**2 and table_size in (3, 5):
        return _affine_plane(table_size) * repeats
    return _search(entrants, table_size, repeats)


def _berger(entrants: int) -> tuple[Round, ...]:
    """The Berger tables of FIDE Handbook C.05, Annex 1. With odd entrants, the last is the bye."""
    last = entrants - 1 + entrants % 2
    half = (last + 1) // 2
    rounds = []
    for index in range(last):
        pivot = index * half % last
        pairs = [(last, pivot) if index % 2 else (pivot, last)]
        pairs += [((pivot + step) % last, (pivot - step) % last) for step in range(1, half)]
        rounds.append(tuple(tuple(one for one in pair if one < entrants) for pair in pairs))
    return tuple(rounds)


def _affine_plane(prime: int) -> tuple[Round, ...]:
    """A schedule in which all meet exactly once.

    The entrants form a square grid. Tables are the lines through it, and rounds their slopes.
    """
    side = range(prime)
    upright = tuple(tuple(x * prime + y for y in side) for x in side)
    return upright, *(
        tuple(tuple(x * prime + (slope * x + y) % prime for x in side) for y in side)
        for slope in side
    )


def _search(entrants: int, table_size: int, repeats: int) -> tuple[Round, ...]:
    """Even out meetings by swapping seats, adding rounds until no pair is short of meetings."""
    # A running tournament recomputes its schedule, and numpy has frozen this generator's stream.
    chance = np.random.RandomState(0)
    layout = even_tables(entrants, table_size)
    others = ~np.eye(entrants, dtype=bool)
    meetings = np.zeros((entrants, entrants), dtype=np.int64)
    rounds: list[Integers] = []

    def together(table_of: Integers) -> Integers:
        return np.equal.outer(table_of, table_of).astype(np.int64) * others

    def reseat(table_of: Integers) -> Integers:
        fair_share = -(-len(rounds) * per_round // others.sum())
        excess = np.maximum(meetings + 1 - fair_share, 0)
        cost = meetings + excess**2 - SHORTFALL * (meetings < repeats)
        jitter = chance.randint(MEETING // 2, size=others.shape)
        improve(table_of, (MEETING * cost + jitter + jitter.T) * others)
        return together(table_of)

    per_round = together(layout).sum()
    found: dict[int, tuple[Round, ...]] = {}  # the first for each gap between most and fewest
    spare_rounds = SPARE_ROUNDS
    while not found or (min(found) > FAIR_GAP and spare_rounds):
        spare_rounds -= bool(found)
        for _ in range(max(1, -(-repeats * others.sum() // per_round) - len(rounds))):
            rounds.append(chance.permutation(layout))
            meetings += reseat(rounds[-1])
        for table_of in rounds * SWEEPS:
            meetings -= together(table_of)
            meetings += reseat(table_of)
            fewest = meetings[others].min()
            if fewest >= repeats and (gap := meetings.max() - fewest) not in found:
                found[gap] = tuple(tuple(sorted(map(tuple, members(one)))) for one in rounds)
    return found[min(found)]
