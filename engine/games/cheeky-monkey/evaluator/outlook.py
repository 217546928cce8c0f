"""What positions are worth in points, as they stand and after some likely events.

Every array has the position as its last axis, which keeps numpy quick. The seats are numbered
from the mover, and the chips in front count as the mover's.
"""

from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from engine.luck.features import Floats, Ints, Positions

from ..rules.chips import CHIP_COUNTS, MONKEY
from .positions import (
    ANIMALS,
    BAG,
    FRONT,
    HABITS,
    HELD,
    MAY_SWAP,
    NEWEST,
    NUMBERS,
    RUNS,
    SEAT_WIDTH,
    SEATS,
)

Array = NDArray[Any]
BONUSES = np.array(list(CHIP_COUNTS.values()), np.int8)[:, None]
EACH_ANIMAL = np.arange(ANIMALS, dtype=np.int8)[:, None]
MONKEYS = np.equal(EACH_ANIMAL, NUMBERS[MONKEY]).astype(np.int8)


class Chips(NamedTuple):
    """Where the chips are. Each animal is scored apart, so one Chips can try an event for each."""

    held: Ints  # [seat, animal, position]
    bag: Ints  # [animal, position]

    def drawn(self, seat: int, chips: Ints) -> "Chips":
        held = self.held.copy()
        held[seat] += chips
        return Chips(held, self.bag - chips)

    def stolen(self, seat: int, by_rival: Ints) -> "Chips":
        held = self.held - by_rival
        held[seat] += by_rival.sum(axis=0, dtype=np.int8)
        return Chips(held, self.bag)

    def points(self) -> Ints:
        """[seat, animal, position]: the points if the game ended so."""
        return self.held + (self._margins() > 0) * BONUSES

    def bonus_odds(self) -> Floats:
        """[seat, animal, position]: a smooth guess at who will have most of each animal."""
        margins = self._margins().astype(np.float32)
        odds = 1 + margins / np.sqrt(margins * margins + (self.bag + np.float32(0.5)))
        return np.asarray(odds / odds.sum(axis=0))

    def prospects(self) -> Floats:
        """[seat, animal, position]: the points to expect from the chips held and the bonuses."""
        return self.held + self.bonus_odds() * BONUSES

    def _margins(self) -> Ints:
        """[seat, animal, position]: a seat's chips, less the most that any other seat has."""
        held = self.held
        if len(held) == 2:
            return held - held[::-1]
        most = held.max(axis=0)
        leads = held == most
        is_alone = leads & (leads.sum(axis=0, dtype=np.int8) == 1)
        return np.asarray(held - most + is_alone * (most - (held * ~leads).max(axis=0)))


class Change(NamedTuple):
    """[pair, animal, position], twice: what an event adds to a pair's lead."""

    prospects: Floats
    points: Floats


class Outlook:
    """The leads of some pairs of seats, which are given as their first and their second seats."""

    def __init__(self, positions: Positions, first: Ints, second: Ints) -> None:
        self.first, self.second = first, second
        columns = np.ascontiguousarray(positions.T)
        seats = columns[SEATS].reshape(-1, SEAT_WIDTH, len(positions))
        self.may_swap, self.bag, self.front = columns[MAY_SWAP], columns[BAG], columns[FRONT]
        self.newest, self.counts, runs = columns[NEWEST], seats[:, HABITS], seats[:, RUNS]
        # [seat, animal, position]: the chips of the top run of each stack, and of the next run.
        self.top = (runs[:, 0, None] == EACH_ANIMAL) * runs[:, 1, None]
        self.under = (runs[:, 2, None] == EACH_ANIMAL) * runs[:, 3, None]

        self.in_bag = self.bag.sum(axis=0, dtype=np.float32)
        self.odds = self.bag / np.maximum(self.in_bag, 1)
        self.present = (self.bag > 0).astype(np.int8)
        self.safe = self.present * (self.front == 0)
        self.bust = (self.odds * (self.front > 0)).sum(axis=0)
        self.busted = Chips(seats[:, HELD], self.bag + self.front)
        self.kept = self.busted.drawn(0, self.front)

    @cached_property
    def prospects(self) -> Floats:
        return self.lead(self.kept.prospects())

    @cached_property
    def points(self) -> Floats:
        return self.lead(self.kept.points())

    def lead(self, by_seat: Array) -> Floats:
        return (by_seat[self.first] - by_seat[self.second]).astype(np.float32, copy=False)

    def change(self, chips: Chips) -> Change:
        prospects, points = self.lead(chips.prospects()), self.lead(chips.points())
        return Change(prospects - self.prospects, points - self.points)

    def taking(self, chips: Chips, seat: int, drawn: Ints, tops: Ints | None = None) -> Chips:
        """Once the seat has drawn these chips, and stolen their like from these tops."""
        loot = (self.top if tops is None else tops) * (drawn > 0)
        loot[seat] = 0
        return chips.drawn(seat, drawn).stolen(seat, loot)

    @cached_property
    def if_drawn(self) -> Change:
        """If the mover draws each animal that is safe."""
        return self.change(self.taking(self.kept, 0, self.safe))

    @cached_property
    def if_bust(self) -> Change:
        return self.change(self.busted)

    @cached_property
    def gain(self) -> Floats:
        """[pair, position]: what the safe chips add to the prospects of one more draw."""
        return np.asarray((self.if_drawn.prospects * self.odds).sum(axis=1))

    @cached_property
    def risk(self) -> Floats:
        """[pair, position]: what the other chips add to them."""
        return np.asarray(self.if_bust.prospects.sum(axis=1) * self.bust)

    @cached_property
    def swapped(self) -> Chips:
        """Once the mover has made its best swap, with a monkey just drawn or yet to draw."""
        with_monkey = self.kept.drawn(0, MONKEYS * self.safe)
        can_swap = (self.may_swap + self.safe[NUMBERS[MONKEY]]) > 0
        held, best = with_monkey.held, np.full(len(self.in_bag), -np.inf, np.float32)
        for rival in range(1, len(held)):
            trade = np.zeros_like(held)
            trade[rival] = (self.top[rival] > 0) - MONKEYS
            trade[rival] *= can_swap & self.top[rival].any(axis=0)
            option = with_monkey.stolen(0, trade)
            totals = option.prospects().sum(axis=1)
            worth = totals[0] - totals.mean(axis=0)
            is_better = worth > best + 1e-3  # so that rounding decides no tie
            held, best = np.where(is_better, option.held, held), np.where(is_better, worth, best)
        return Chips(held, with_monkey.bag)
