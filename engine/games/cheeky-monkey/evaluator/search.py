"""Values an ending by every order in which its chips can come, if each seat keeps to its policies.

A draw that does not bust leaves a chip fewer in the bag. So the search goes down one size of bag
at a time, for many positions at once, and then brings the values back up. A bust ends a line.
"""

from typing import NamedTuple

import numpy as np

from engine.luck.features import Floats, Ints, Positions, Values

from .habits import DRAWING, STACKING, SWAPPING, TRUST, TUCKING
from .outlook import Array, Outlook
from .policies import Situation, swaps
from .positions import (
    BAG,
    FRONT,
    HABITS,
    MAY_SWAP,
    MOVER,
    NEWEST,
    NO_ANIMAL,
    chips_in,
    outcomes,
    seats_at,
    seats_in,
    stopped,
    swapped,
)

# The largest bag that is searched: at first, after a bust, and so on. The network judges the rest.
LARGEST_BAGS = 7, 4
ROWS_AT_ONCE = 1024  # which bounds the memory
SURE, NEARLY_SURE = 0.99, 0.95  # between these values of the network, the search fades out


class Draws(NamedTuple):
    """The draws from one size of bag."""

    given: Ints  # the rows of that size which the search was given
    draw_of_row: Ints  # for the rows that came from larger bags, and then for the given ones
    odds: Floats  # by outcome
    starts: Ints  # by draw, its first outcome
    busts: Array  # by outcome

    def expected(self, of_busts: Floats, of_others: Floats) -> Floats:
        """The value of each row, from those of the outcomes."""
        of_outcomes = np.empty((len(self.odds), *of_others.shape[1:]), np.float32)
        of_outcomes[self.busts], of_outcomes[~self.busts] = of_busts, of_others
        of_draws = np.add.reduceat(of_outcomes * self.odds[:, None, None], self.starts)
        return np.asarray(of_draws[self.draw_of_row])


def improved(positions: Positions, own: Floats, values: Values) -> Floats:
    """The network's `own` values, moved towards the search's as far as that is trusted."""
    trust = seats_in(positions)[:, :, HABITS][:, :, TRUST].mean(axis=1, dtype=np.float32) / 100
    (late,) = np.nonzero(trust)
    first, second = np.triu_indices(seats_at(positions), 1)
    closest = np.abs(own[late][:, first, second]).min(axis=1)
    weights = trust[late] * np.minimum((SURE - closest) / (SURE - NEARLY_SURE), 1)
    late, weights = late[weights > 0], weights[weights > 0, None, None]
    found = own.copy()
    for start in range(0, len(late), ROWS_AT_ONCE):
        part = slice(start, start + ROWS_AT_ONCE)
        rows = positions[late[part]]
        seats_in(rows)[:, :, HABITS][:, :, TRUST] = 0  # or few rows would be equal
        found[late[part]] += weights[part] * (searched(rows, values) - own[late[part]])
    return found


def searched(rows: Positions, values: Values, bags: tuple[int, ...] = LARGEST_BAGS) -> Floats:
    """[row, seat, rival]. `values` judges the positions that are not searched."""
    sizes, players = chips_in(rows, BAG), seats_at(rows)
    found = np.empty((len(rows), players, players), np.float32)
    is_searched = sizes <= (bags[0] if bags else -1)
    if not is_searched.all():
        found[~is_searched] = values(rows[~is_searched])
    if not is_searched.any():
        return found

    levels, arriving, busted = [], rows[:0], [rows[:0]]
    for size in range(sizes[is_searched].max(), 0, -1):
        (given,) = np.nonzero(sizes == size)
        drawing, draw_of_row = _distinct(_after_choices(np.concatenate([arriving, rows[given]])))
        after, odds, counts, _ = outcomes(drawing, np.ones(len(drawing), bool))
        busts = after[:, NEWEST] == NO_ANIMAL
        levels.append(Draws(given, draw_of_row, odds, np.cumsum(counts) - counts, busts))
        arriving = after[~busts]
        busted.append(after[busts])

    distinct, numbers = _distinct(np.concatenate(busted))
    of_busts = searched(distinct, values, bags[1:])[numbers]
    by_level = np.split(of_busts, np.cumsum([len(each) for each in busted[:-1]], dtype=int))
    below = _results(_after_swaps(np.concatenate([arriving, rows[sizes == 0]])))
    below, found[sizes == 0] = np.split(below, [len(arriving)])
    for draws in reversed(levels):
        of_rows = draws.expected(by_level.pop(), below)
        below, found[draws.given] = np.split(of_rows, [len(of_rows) - len(draws.given)])
    return found


def _policies(rows: Positions, kind: int) -> Ints:
    return seats_in(rows)[:, 0, HABITS][:, kind].astype(np.intp)


def _after_swaps(rows: Positions) -> Positions:
    """Makes the mover's swap, if any, in the rows themselves."""
    if len(at := np.flatnonzero((rows[:, MAY_SWAP] > 0) & (_policies(rows, SWAPPING) > 0))):
        rivals = swaps(rows[at], _policies(rows[at], SWAPPING))
        at, rivals = at[rivals > 0], rivals[rivals > 0]
        rows[at] = swapped(rows[at], rivals)
    return rows


def _after_choices(rows: Positions) -> Positions:
    """Plays the rows themselves on, up to the next draw."""
    if not len(rows):
        return rows
    situation = Situation(_after_swaps(rows))
    stops = ~situation.draws(_policies(rows, DRAWING)) & (chips_in(rows, FRONT) > 0)
    top, under = situation.stacks(_policies(rows, STACKING))
    tucks = situation.tucks(_policies(rows, TUCKING))
    rows[stops] = stopped(rows[stops], top[stops], under[stops], tucks[stops])
    rows[:, MAY_SWAP], rows[:, NEWEST] = False, NO_ANIMAL
    return rows


def _results(rows: Positions) -> Floats:
    """[row, seat, rival], for rows with an empty bag."""
    players = seats_at(rows)
    if not len(rows):
        return np.zeros((0, players, players), np.float32)
    points = Outlook(rows, *np.triu_indices(players, 1)).kept.points().sum(axis=1, dtype=np.int8)
    places = (np.arange(players) - rows[:, MOVER, None]) % players
    by_seat = np.take_along_axis(points.T, places, axis=1).astype(np.float32)
    return np.asarray(np.sign(by_seat[:, :, None] - by_seat[:, None]))


def _distinct(rows: Positions) -> tuple[Positions, Ints]:
    """Each different row once, and the number among those of each row. A hash sorts faster."""
    keys = np.random.default_rng(0).integers(2**63, size=rows.shape[1])
    hashes, numbers = np.unique(np.einsum("rc,c->r", rows, keys), return_inverse=True)
    chosen = np.empty(len(hashes), np.intp)
    chosen[numbers] = np.arange(len(rows))
    return rows[chosen], numbers
