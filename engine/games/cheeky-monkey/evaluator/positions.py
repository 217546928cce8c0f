"""Positions as rows of small numbers, and the rows that a draw or a choice leads to."""

from collections.abc import Sequence
from functools import lru_cache
from itertools import groupby, islice
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from engine.luck.features import ChanceEvents, Floats, Ints, Positions

from ..rules.chips import CHIP_COUNTS, MONKEY
from ..rules.state import CheekyMonkeyState
from . import habits

NUMBERS = {animal: number for number, animal in enumerate(CHIP_COUNTS)}
ANIMALS = NO_ANIMAL = len(NUMBERS)

# The columns of a row. The seats follow, from the mover round the table.
MOVER, MAY_SWAP, NEWEST, BAG, FRONT, SEATS = 0, 1, 2, slice(3, 11), slice(11, 19), slice(19, None)
# The columns of a seat: its chips by animal, the animal and length of its top runs, and its habits.
HELD, RUNS, HABITS = slice(0, 8), slice(8, 14), slice(14, None)
RUNS_KEPT = 3
SEAT_WIDTH = HABITS.start + habits.WIDTH


def row_of(state: CheekyMonkeyState, counts: list[Ints]) -> bytes:
    """The position with each seat's habits, as if the mover had turned down any steal or swap."""
    front = _chips(tuple(state.front))
    parts = [bytes((state.seat, False, front[RUNS.start], *state.bag.values())), front[HELD]]
    for seat in range(state.seat - state.players, state.seat):
        parts += _chips(tuple(state.stacks[seat])), counts[seat].tobytes()
    return b"".join(parts)


def as_positions(rows: list[bytes]) -> Positions:
    return np.frombuffer(b"".join(rows), np.int8).reshape(len(rows), -1)


@lru_cache(maxsize=8192)
def _chips(chips: tuple[str, ...]) -> bytes:
    runs = [
        (NUMBERS[each], len(list(run))) for each, run in islice(groupby(chips[::-1]), RUNS_KEPT)
    ]
    runs += [(NO_ANIMAL, 0)] * (RUNS_KEPT - len(runs))
    return bytes((*map(chips.count, NUMBERS), *sum(runs, ())))


def seats_at(rows: Positions) -> int:
    return int(rows[:, SEATS].shape[1] // SEAT_WIDTH)


def chips_in(rows: Positions, place: slice) -> Ints:
    """By row, how many chips are in the BAG, or in FRONT."""
    return np.asarray(rows[:, place] @ np.ones(ANIMALS, np.int8))


def seats_in(rows: Positions) -> Ints:
    """[row, seat, column], as a view."""
    return rows[:, SEATS].reshape(len(rows), seats_at(rows), SEAT_WIDTH)


class Outcomes(NamedTuple):
    positions: Positions
    odds: Floats
    sizes: Ints  # by row before: how many outcomes it has
    numbers: Ints  # [row before, animal or NO_ANIMAL]: which of its outcomes that chip leads to


def outcomes(rows: Positions, drawing: Sequence[bool] | NDArray[np.bool_]) -> Outcomes:
    """What each row leads to. Every bust is one outcome, and a row with no draw stays as it is.

    To play each outcome by the rules would take several times as long. Only the odds must be
    exact, since these rows are merely what the network is shown.
    """
    draws = np.array(drawing)
    safe = (rows[:, FRONT] == 0) & draws[:, None]
    chips = np.column_stack([rows[:, BAG] * safe, (rows[:, BAG] * ~safe).sum(axis=1)])
    chips[~draws, NO_ANIMAL] = 1
    sources, animals = np.nonzero(chips)
    after = rows[sources]
    gains = animals != NO_ANIMAL
    busts = ~gains & draws[sources]
    after[gains] = _gained(after[gains], animals[gains])
    after[busts] = _busted(after[busts])
    numbers = np.cumsum(chips > 0, axis=1) - 1
    sizes = numbers[:, NO_ANIMAL] + 1
    numbers[:, :NO_ANIMAL] = np.where(safe, numbers[:, :NO_ANIMAL], numbers[:, NO_ANIMAL:])
    return Outcomes(after, chips[sources, animals] / chips.sum(axis=1)[sources], sizes, numbers)


def _gained(rows: Positions, animals: Ints) -> Positions:
    """The rows once these animals are drawn, and stolen wherever they can be."""
    each, rivals = np.arange(len(rows)), seats_in(rows)[:, 1:]
    runs = rivals[:, :, RUNS]
    robbed = runs[:, :, 0] == animals[:, None]
    loot = runs[:, :, 1] * robbed
    rows[:, BAG][each, animals] -= 1
    rows[:, FRONT][each, animals] = 1 + loot.sum(axis=1)
    rows[:, NEWEST] = animals
    rows[:, MAY_SWAP] = (animals == NUMBERS[MONKEY]) & ~robbed.any(axis=1)
    rivals[each, :, animals] -= loot
    _pop(runs, robbed)
    return rows


def _busted(rows: Positions) -> Positions:
    rows[:, BAG] += rows[:, FRONT]
    return _turn_ended(rows)


def swapped(rows: Positions, rivals: Ints | int) -> Positions:
    """The rows once the mover has swapped its monkey for the top chip of that rival."""
    rows, each, monkey = rows.copy(), np.arange(len(rows)), NUMBERS[MONKEY]
    rival = seats_in(rows)[each, rivals]
    runs = rival[:, RUNS]
    animals = runs[:, 0] % ANIMALS  # the row of a rival with no stack is never used
    rows[:, FRONT][:, monkey] -= 1
    rows[:, FRONT][each, animals] += 1
    rows[:, NEWEST], rows[:, MAY_SWAP] = animals, False
    rival[each, animals] -= 1
    rival[:, monkey] += 1
    runs[:, 1] -= 1
    _pop(runs, runs[:, 1] == 0)
    runs[:] = _pushed(runs, np.full(len(rows), monkey), np.ones(len(rows), np.int8))
    seats_in(rows)[each, rivals] = rival
    return rows


def stopped(rows: Positions, top: Ints, under: Ints, tucks: Ints) -> Positions:
    """The rows once the mover has stopped, and tucked, or else stacked these animals last."""
    rows, each = rows.copy(), np.arange(len(rows))
    own, front = seats_in(rows)[:, 0], rows[:, FRONT]
    on_top, below = front[each, top], front[each, under] * (under != top)
    is_buried = chips_in(rows, FRONT) > on_top + below
    runs = _pushed(np.where(is_buried[:, None], np.int8(NO_ANIMAL), own[:, RUNS]), under, below)
    own[:, RUNS] = np.where(tucks[:, None], own[:, RUNS], _pushed(runs, top, on_top))
    own[:, HELD] += front
    return _turn_ended(rows)


def _pop(runs: Ints, where: Ints) -> None:
    runs[where, :-2] = runs[where, 2:]
    runs[where, -2:] = NO_ANIMAL, 0


def _pushed(runs: Ints, animals: Ints, counts: Ints) -> Ints:
    """The top two runs once these chips are on top. With more, fewer rows would be equal."""
    joins = runs[:, 0] == animals
    pushed = np.empty_like(runs)
    pushed[:, 0], pushed[:, 1] = animals, counts + runs[:, 1] * joins
    for column in (0, 1):
        pushed[:, 2 + column] = np.where(joins, runs[:, 2 + column], runs[:, column])
    pushed[:, 4:] = NO_ANIMAL, 0
    return pushed


def _turn_ended(rows: Positions) -> Positions:
    rows[:, FRONT], rows[:, NEWEST] = 0, NO_ANIMAL
    rows[:, MOVER] = (rows[:, MOVER] + 1) % seats_at(rows)
    rows[:, SEATS] = np.roll(rows[:, SEATS], -SEAT_WIDTH, axis=1)
    return rows


class Watcher:
    """Makes a game's moves, and notes its draws and the habits of its seats."""

    def __init__(self, state: CheekyMonkeyState, counts: list[Ints] | None = None) -> None:
        self.state = state
        self._counts = counts or [np.zeros(habits.WIDTH, np.int8) for _ in range(state.players)]
        self._stacking: list[str] = []
        self._rows: list[bytes] = []
        self._animals: list[int] = []
        self._at: list[int] = []

    def branch(self) -> "Watcher":
        """Another game from the start of this turn, with no events yet."""
        return Watcher(self.state.copy(), [each.copy() for each in self._counts])

    def row(self, state: CheekyMonkeyState | None = None) -> bytes:
        return row_of(state or self.state, self._counts)

    def apply(self, action: str) -> None:
        state, counts = self.state, self._counts[self.state.seat]
        if action == "stop":
            self._stacking = state.front.copy()
        if not state.stopped:
            habits.note_choice(counts, state, action)
        elif len(state.front) == 1:
            habits.note_top(counts, state, self._stacking)
        before = self.row() if action == "draw" else None
        state.apply(action)
        if before:
            self._add(before, NUMBERS[state.chance[-1]])

    def note_position(self) -> None:
        """Add a position to learn from, as an event with one outcome."""
        self._add(self.row(), NO_ANIMAL)

    def events(self) -> ChanceEvents:
        found = outcomes(as_positions(self._rows), [each != NO_ANIMAL for each in self._animals])
        came = found.numbers[np.arange(len(self._animals)), self._animals]
        return ChanceEvents(found.positions, found.odds, found.sizes, came, np.array(self._at))

    def _add(self, row: bytes, animal: int) -> None:
        self._rows.append(row)
        self._animals.append(animal)
        self._at.append(len(self.state.actions))
