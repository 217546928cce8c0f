"""The features of positions, for each pair of seats."""

from collections.abc import Iterator

import numpy as np

from engine.luck.features import Floats, Ints, Positions, pairs

from ..rules.chips import MONKEY
from .habits import Habits
from .outlook import BONUSES, EACH_ANIMAL, MONKEYS, Array, Chips, Outlook
from .positions import ANIMALS, NUMBERS

SLOTS = 5  # animals that are described one by one


def describe(positions: Positions, players: int) -> Floats:
    """[position, pair, feature]"""
    view, count = Description(positions, *pairs(players)), len(positions)
    whole = [*view.turn(), *view.leads(), *view.endings(), *view.seats()]
    by_animal = list(view.animals())
    found = np.empty((len(whole) + SLOTS * len(by_animal), len(view.first), count), np.float32)
    for number, feature in enumerate(whole):
        found[number] = feature
    slots = found[len(whole) :].reshape(len(by_animal), SLOTS, -1, count)
    chosen = (view.chief_animals() * count + np.arange(count)).ravel()
    for number, feature in enumerate(by_animal):
        taken = feature.reshape(-1, ANIMALS * count).take(chosen, axis=1)
        slots[number] = taken.reshape(-1, SLOTS, count).swapaxes(0, 1)
    return found.T


class Description(Outlook):
    """Its methods give features, each as [pair, position] or as what broadcasts to that."""

    def __init__(self, positions: Positions, first: Ints, second: Ints) -> None:
        super().__init__(positions, first, second)
        odds = self.kept.bonus_odds()
        variance = odds * (1 - odds) * BONUSES**2
        self.doubt = variance[first] + variance[second]
        self.spread = np.sqrt(_total(self.doubt) + self.in_bag + 1)  # of the final lead, roughly
        self.late = 1 / (1 + self.in_bag)  # a weight for what matters only near the end
        self.in_front = self.front.sum(axis=0, dtype=np.int8)
        self.monkey_odds = self.odds[NUMBERS[MONKEY]]
        self.habits = Habits(self.counts)
        # If the mover stops, and the next seat draws each animal: with it on top, and buried.
        tops = self.top.copy()
        tops[0] = np.where(self.in_front > 0, self.front, tops[0])
        self.exposed = (tops[0] > 0).astype(np.int8)
        is_newest = (self.newest == EACH_ANIMAL).astype(np.int8)
        self.next_top = self.habits.next_top(self.exposed, self.bag, BONUSES, is_newest)
        self.if_robbed = self.change(self.taking(self.kept, 1, self.present, tops))
        tops[0] = 0
        self.if_passed = self.change(self.taking(self.kept, 1, self.present, tops))
        self.if_left = self.change(self.kept.drawn(1, self.bag))
        self.if_swapped = self.change(self.swapped)
        # If the next seat gets one of the mover's chips of each animal, as by a swap.
        one_each = np.zeros_like(tops)
        one_each[0] = self.kept.held[0] > 0
        self.if_lost = self.change(self.kept.stolen(1, one_each))

    def turn(self) -> Iterator[Array]:
        """The state of the bag and of the turn."""
        yield from (self.in_bag, self.late, *(self.in_bag == left for left in range(4)))
        yield from (self.bust, self.in_front, self.in_front == 0, self.front[NUMBERS[MONKEY]] > 0)
        yield from (self.present.sum(axis=0, dtype=np.int8), self.bag.max(axis=0))
        yield (self.odds**2).sum(axis=0)
        yield from (self.may_swap, self.monkey_odds, self.monkey_odds * self.safe[NUMBERS[MONKEY]])

    def leads(self) -> Iterator[Array]:
        """The prospects, and what is likely to change them, against the spread of the result."""
        lead = _total(self.prospects)
        swap = _total(self.if_swapped.prospects) - self.if_drawn.prospects[:, NUMBERS[MONKEY]]
        threat = (self.if_robbed.prospects - self.if_passed.prospects) * self.odds
        yield from (lead, self.spread, _squashed(lead, self.spread))
        yield _squashed(1.3 * self.gain + self.risk, 0.3)
        for points in (
            lead,
            self.gain,
            self.risk,
            _total(self.if_bust.prospects),
            _total(self.if_passed.prospects * self.odds),
            _total(threat * self.next_top),
            _total(self.if_lost.prospects * self.next_top) * self.monkey_odds,
            self._least_on_top(threat),
            _total(self.if_lost.prospects * (self.top[0] > 0)),
            _total(self.if_drawn.prospects * self.odds * (self.under[1] > 0)),
            swap * self.may_swap,
            swap * self.monkey_odds,
        ):
            yield points / self.spread

    def endings(self) -> Iterator[Array]:
        """Who would win if the last chips went in each of some plain ways."""
        now, swapped = _total(self.points), self.swapped
        cleared = now + _total(self.if_drawn.points)
        swapped_and_cleared = self._lead_with(swapped.drawn(0, swapped.bag * self.safe))
        left, passed = now + _total(self.if_left.points), now + _total(self.if_passed.points)
        for lead in (
            now,
            cleared,
            swapped_and_cleared,
            left,
            passed,
            now + _total(self.if_bust.points),
            self._lead_with(swapped.drawn(1, swapped.bag)),
            self._lead_with(self.taking(self.kept, 0, self.bag)),
            self._lead_with(self.taking(self.busted, 1, self.busted.bag)),
        ):
            yield from (np.sign(lead) * self.late, _squashed(lead, 4))
        can_clear = (self.bag == self.safe).all(axis=0)
        yield from (can_clear, np.sign(cleared) * can_clear)
        yield from (np.sign(swapped_and_cleared) * can_clear * each for each in (1, self.may_swap))
        # The next seat gets the rest, and the mover's top chips by a steal or a swap.
        next_can_clear = (self.bag == self.present).all(axis=0)
        theft = self.if_robbed.points - self.if_passed.points
        robbed = _total(np.sign(passed[:, None] + theft) * self.next_top)
        yield from (next_can_clear, np.sign(passed) * next_can_clear, robbed * next_can_clear)
        yield _total(np.sign(left[:, None] + theft) * self.next_top) * self.late
        swapped_away = np.sign(passed[:, None] + self.if_lost.points)
        yield _total(swapped_away * self.next_top) * self.monkey_odds
        yield _total(np.sign(self._one_more()) * self.odds * self.safe) * self.late
        yield _total(self.if_lost.points * (self.top[0] > 0)) * self.late

    def seats(self) -> Iterator[Array]:
        """Where the pair sit, what their stacks leave open, and how they play."""
        players, by_seat = len(self.top), self.habits.traits()
        draws_again = self.habits.draws_again(self.in_front, self.bust)
        yield from (draws_again, draws_again * self.bust, np.full((), 1 / players))
        for seats in (self.first, self.second):
            yield from (seats[:, None] == 0, seats[:, None] == 1, seats[:, None] / players)
            yield from (_total(self.top[seats] * self.odds), _total(self.under[seats] * self.odds))
            yield from by_seat[seats].swapaxes(0, 1)

    def animals(self) -> Iterator[Array]:
        """Features with the animal as their last axis but one."""
        spread, late = self.spread[:, None], self.present * self.late
        yield from (self.odds, self.bag == 1, self.front > 0, self.top[0] > 0, self.top[1] > 0)
        yield from (np.broadcast_to(MONKEYS, self.bag.shape), self.doubt / spread**2)
        yield self.next_top * self.present
        yield np.clip(self.lead(self.kept.held), -3, 3) * self.present
        for change in (self.if_drawn, self.if_passed, self.if_bust):
            yield change.prospects / spread
        yield _squashed(_total(self.points)[:, None] + self.if_drawn.points, 2) * late
        yield _squashed(self._one_more(), 2) * late

    def chief_animals(self) -> Ints:
        """[slot, position]: the animals that matter most, in order.

        So the network need not learn each animal apart. Whole numbers decide the order, so that
        it is the same on every machine.
        """
        weight = (self.present * 16 + self.busted.bag).astype(np.int16) * 4
        weight += self.top.any(axis=0) * np.int16(3)
        order = np.sort(EACH_ANIMAL - weight * ANIMALS, axis=0)[:SLOTS]
        return (order % ANIMALS).astype(np.intp)

    def _lead_with(self, chips: Chips) -> Floats:
        return self.lead(chips.points().sum(axis=1, dtype=np.int8))

    def _one_more(self) -> Floats:
        """By animal, the lead if the mover draws it, and the next seat gets the other animals."""
        left = self.if_left.points
        return _total(self.points + left)[:, None] - left + self.if_drawn.points

    def _least_on_top(self, losses: Floats) -> Floats:
        """The loss with the best animal that the mover can leave on top."""
        least = np.where(self.exposed, np.abs(losses), np.inf).min(axis=1)
        return np.where(self.exposed.any(axis=0), least, 0)


def _total(by_animal: Array) -> Floats:
    return np.asarray(by_animal.sum(axis=1))


def _squashed(lead: Floats, spread: Floats | float) -> Floats:
    """Between −1 and 1, and near them for a lead of a few spreads."""
    return np.asarray(lead / np.sqrt(lead * lead + spread * spread))
