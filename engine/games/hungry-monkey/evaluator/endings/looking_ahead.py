"""Values a position in an ending by where the seats' ways are likely to lead from it."""

from collections.abc import Callable, Sequence

import numpy as np

from engine.luck.features import Floats, Ints, Positions

from .. import positions as at
from ..habits import KEPT_COPIES, PLAYED_HIGHER, PLAYED_LOWEST
from .playing import SAMPLES, played_on
from .ways import LOWEST_FIRST, PLANNING, WEIGHTS, stored

TRUST = 0.75  # in the lines; the rest is for the network's own value
DECIDED, FADE = 0.85, 0.1  # no lines are played where every pair's value is beyond this


def with_ways(positions: Positions, ways: Sequence[Ints]) -> Positions:
    """Add to each position the stored ways of its seats, from its mover's on."""
    by_mover = np.array([np.roll(ways, -mover, axis=0).ravel() for mover in range(len(ways))])
    return np.hstack([positions, by_mover.view(np.uint8)[positions[:, at.MOVER]]])


def values_ahead(
    positions: Positions, players: int, values: Callable[[Positions], Floats]
) -> Floats:
    """The network's `values`, improved in endings if the positions are `with_ways`."""
    positions, ways = np.hsplit(positions, [at.TABLE_BYTES + players * at.SEAT_BYTES])
    found = values(positions)
    least = abs(found[:, 0, *np.triu_indices(players, 1)]).min(axis=1)
    # It fades, as a step would let a machine's rounding change the luck.
    trust = TRUST * np.clip((DECIDED - least) / FADE, 0, 1)
    trust *= (positions[:, at.DRAW_PILE] == 0) & (positions[:, at.TABLE_BYTES + at.RANK] == 0)
    if ways.size and len(chosen := np.flatnonzero(trust)):
        starts = positions[chosen]
        lines = played_on(starts, players, _or_guessed(ways[chosen].view(np.int8), starts, players))
        origins = chosen[lines.start]
        shares = (trust[origins] * lines.samples / SAMPLES).astype(np.float32)
        found *= 1 - trust[:, None, None, None]
        np.add.at(found, origins, shares[:, None, None, None] * values(lines.packed()))
    return found


def _or_guessed(ways: Ints, positions: Positions, players: int) -> Ints:
    """[position, seat, weight]. A way that is all zeros is guessed from this game's beginning."""
    ways = ways.reshape(len(positions), players, WEIGHTS)
    unseen = ~ways.any(axis=2)
    habits = at.seats_of(positions, players)[unseen][:, at.SEAT_HABITS]
    is_simple = (
        4 * habits[:, PLAYED_HIGHER : KEPT_COPIES + 1].sum(axis=1) < habits[:, PLAYED_LOWEST]
    )
    ways[unseen] = np.where(is_simple[:, None], stored(LOWEST_FIRST), stored(PLANNING))
    return ways
