"""Choose the tables that teach the most about the order of a ladder."""

from collections.abc import Mapping, Sequence
from random import Random
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from engine.rating.scale import ELO_PER_LOGIT, RANKED_GAMES, pair_weight

Floats = NDArray[np.float64]
Mask = NDArray[np.bool_]

HOUSE = -1
NEIGHBOURS = 6  # on each side
SURE_LEAD = 2.5  # standard errors
LOOSE_ERROR = 10.0
SETTLED_ERROR = 3.0
SETTLED_GAMES = 20_000
NEW_SHARE = 0.8
WIDE_SHARE = 0.15
ANCHOR_SHARE = 0.03
WIDE_ELO = 300.0
FAIR_MULTIPLE = 2.0
GRACE_SECONDS = 60.0
POWER = 3
REACH = 1.3


class Candidate(NamedTuple):
    """An active version on a ladder."""

    id: int
    owner: int | None  # None for a house bot
    elo: float
    error: float
    games: int
    provisional: bool  # by the last fit; True before the first
    pending: int = 0  # its matches that are waiting or running
    owed: int = 0  # fresh matches that a restored version has yet to finish


def choose_tables(
    candidates: Sequence[Candidate],
    *,
    seats: int,
    count: int,
    games_per_match: int,
    anchor: int | None,
    worker_seconds: Mapping[int, float],
    rng: Random,
) -> list[tuple[int, ...]]:
    """Up to `count` tables of version ids in seat order; none once the ladder is settled.

    `worker_seconds` is the time that each player's bots took in about the last hour.
    """
    players = {candidate.owner for candidate in candidates}
    if len(candidates) < 2 or (None not in players and len(players) < seats):
        return []
    ids, owners, *columns = zip(*candidates, strict=True)
    numbers = np.array(columns, float)
    order = np.argsort(numbers[0], kind="stable")
    elo, error, games, provisional, pending, owed = numbers[:, order]
    version = np.array(ids)[order]
    owner = np.array([HOUSE if o is None else o for o in owners])[order]
    seconds = np.array([worker_seconds.get(o, 0.0) for o in owners])[order]
    house = owner == HOUSE
    per_match = games_per_match * (seats - 1) * pair_weight(seats) / 4 / ELO_PER_LOGIT**2

    tables = []
    for _ in range(count):
        variance = error**2 / (1 + pending * per_match * error**2)
        played = games + pending * games_per_match
        doubt = np.zeros(len(elo))
        unsure = np.zeros(len(elo), bool)
        for k in range(1, min(NEIGHBOURS + 1, len(elo))):
            both = variance[k:] + variance[:-k]
            lead2 = (elo[k:] - elo[:-k]) ** 2 / both
            term = np.exp(-lead2 / 2 / REACH**2) / both
            doubt[k:] += term
            doubt[:-k] += term
            if k == 1:
                unsure[1:] |= lead2 < SURE_LEAD**2
                unsure[:-1] |= lead2 < SURE_LEAD**2
        new = (provisional > 0) | (owed > pending)
        loose = (variance > LOOSE_ERROR**2) & (played < 2 * RANKED_GAMES)
        needy = new | loose | (unsure & (variance > SETTLED_ERROR**2) & (played < SETTLED_GAMES))
        if not needy.any():
            break
        need = doubt * variance**2 + 1e-3
        allowed = house | (seconds <= _allowance(owner, seconds, needy & ~house))
        first, rest = needy & allowed & new, needy & allowed & ~new
        if first.any() and (not rest.any() or rng.random() < NEW_SHARE):
            lead = _draw(first / (1 + played) ** 2, rng)
        else:
            lead = _draw(rest * need**POWER, rng)
        welcome = np.where(allowed | (seconds <= _allowance(owner, seconds, ~house)), 1, 1e-6)
        table = [lead]
        free = (house | (owner != owner[lead])).astype(float)
        free[lead] = 0
        gap2 = (elo - elo[lead]) ** 2
        both = variance + variance[lead]
        close = np.exp(-gap2 / both / 2 / REACH**2) / both * np.minimum(variance, variance[lead])
        wide = 1 / (1 + gap2 / WIDE_ELO**2) ** 2
        while len(table) < seats:
            roll = rng.random()
            if roll < ANCHOR_SHARE and (free * (version == anchor)).any():
                weights = (version == anchor) * 1.0
            elif roll < WIDE_SHARE:
                weights = wide
            else:
                weights = close**2 + 1e-6 * wide
            rival = _draw(weights * free * welcome, rng)
            table.append(rival)
            if house[rival]:
                free[rival] = 1e-9
            else:
                free[owner == owner[rival]] = 0
            if house[lead]:
                free[lead] = 1e-9
        pending[list(set(table))] += 1
        rng.shuffle(table)
        tables.append(tuple(version[table].tolist()))
    return tables


def _allowance(owner: NDArray[np.int64], seconds: Floats, among: Mask) -> float:
    used = np.sort(seconds[among][np.unique(owner[among], return_index=True)[1]])
    return FAIR_MULTIPLE * float(used[(len(used) - 1) // 2] if len(used) else 0) + GRACE_SECONDS


def _draw(weights: Floats, rng: Random) -> int:
    totals = np.cumsum(weights)
    return int(np.searchsorted(totals, rng.random() * totals[-1], side="right"))
