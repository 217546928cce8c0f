"""Plain policies for each of a turn's choices: to swap, to draw again, to tuck, and how to stack.

Each function takes the numbers of some policies, and gives what they choose. Those broadcast
against the positions: one for each position, or a column of them to try all in every position.
Only exactly rounded arithmetic decides a choice, so that every machine makes the same one.
"""

from functools import cached_property
from itertools import product

import numpy as np

from engine.luck.features import Floats, Ints, Positions

from .habits import FRONTS, LIMITS, WAYS, likings
from .outlook import BONUSES, EACH_ANIMAL, Array, Chips, Outlook
from .positions import ANIMALS, FRONT, NO_ANIMAL, RUNS, seats_at, seats_in, swapped

# Rules of thumb draw up to some chance of a bust. The last ones count chips, and risk a sure bust.
ALL_LIMITS = np.vstack([LIMITS, np.float32(2) * (np.arange(2, 6)[:, None] > FRONTS) - 0.5])
# What each chip of the mover's lead takes from that chance, and what each point does.
CAUTIONS = (0, 0), (0.01, 0), (0.02, 0), (0, 0.005)
PER_CHIP, PER_POINT, LIMIT = np.array(
    [(*caution, limit) for caution, limit in product(CAUTIONS, range(len(ALL_LIMITS)))], np.float32
).T
RULES_OF_THUMB = len(LIMIT)
# The others weigh points: by how much a gain counts, how wide a lead feels safe, how many points
# it costs to give the rivals another turn, and whether they allow for the theft of their top chip.
DARING, WIDTH_OF_LEAD, TURN_COST, FEARS_THEFT = np.array(
    list(product((1, 1.3), (1.5, 3, 30), (0, 2), (0, 1))), np.float32
).T
WAYS_TO_DRAW = RULES_OF_THUMB + len(DARING)  # at most 128, as a row keeps the number in a byte

# The points that a swap must gain, and whether it may be for an animal that is in front already.
# The first policy never swaps.
LEAST_GAIN, TAKES_ANY = np.array(list(product((999, -999, 0, 1, 3, -2), (1, 0))), np.float32).T
WAYS_TO_SWAP = len(LEAST_GAIN)
CHEAPEST, WAYS_TO_STACK = WAYS, WAYS + 1  # the last way risks the fewest points
NEVER, IF_SAFER, ALWAYS, WAYS_TO_TUCK = range(4)
TIE = np.float32(1e-3)  # so that rounding decides no tie


class Situation(Outlook):
    """Positions as the mover sees them, against its average rival."""

    def __init__(self, rows: Positions) -> None:
        rivals = np.arange(1, seats_at(rows))
        super().__init__(rows, np.zeros_like(rivals), rivals)
        self.ahead = self.prospects.mean(axis=0).sum(axis=0)

    def draws(self, policies: Ints) -> Array:
        """Whether the mover draws again."""
        is_rule = policies < RULES_OF_THUMB
        if is_rule.all():
            return self._draws_by_rule(policies)
        by_points = self._draws_by_points(np.maximum(policies - RULES_OF_THUMB, 0))
        return np.where(is_rule, self._draws_by_rule(policies * is_rule), by_points)

    def stacks(self, policies: Ints) -> tuple[Ints, Ints]:
        """The animal that the mover leaves on top, and the one under it, or else the same."""
        is_newest = (self.newest == EACH_ANIMAL).astype(np.int8)
        liked = np.zeros((), np.int32)
        if (policies == CHEAPEST).any():
            liked = (policies[..., None, :] == CHEAPEST) * (-1000 * self._at_risk).astype(np.int32)
        for way, liking in enumerate(likings(self.bag, BONUSES, is_newest)):
            liked = liked + (policies[..., None, :] == way) * liking
        # Of two that it likes as much, it leaves the rarer, which has the smaller bonus.
        ranks = ((liked + 2**20) * ANIMALS + (ANIMALS - 1 - EACH_ANIMAL)) * (self.front > 0)
        top = ranks.max(axis=-2, keepdims=True)
        under = (ranks * (ranks < top)).max(axis=-2, keepdims=True)
        under = np.where(under, under, top)
        return ~top[..., 0, :] % ANIMALS, ~under[..., 0, :] % ANIMALS

    def tucks(self, policies: Ints) -> Array:
        """Whether the mover tucks, if it stops."""
        old, new = self.top[0] > 0, self.front > 0
        may_tuck = old.any(axis=0) & (new.sum(axis=0, dtype=np.int8) == 1)
        is_safer = (self.bag * old).max(axis=0) < (self.bag * new).max(axis=0)
        return np.asarray(may_tuck & ((policies == ALWAYS) | (policies == IF_SAFER) & is_safer))

    def worth(self) -> Floats:
        """The mover's lead in points, and what one more draw adds if that is worth the risk."""
        return np.asarray(self.ahead + np.maximum((self.gain + self.risk).mean(axis=0), 0))

    @cached_property
    def _at_risk(self) -> Floats:
        """[animal, position]: roughly the points that the mover loses by leaving it on top."""
        one_each = np.zeros_like(self.top)
        one_each[0] = self.front > 0
        loss = -self._prospects_of(self.kept.stolen(1, one_each))
        return np.asarray(loss * (np.minimum(2 * self.odds, 1) + 0.05))

    def _prospects_of(self, chips: Chips) -> Floats:
        """[animal, position]: what a change to these chips adds to the mover's lead."""
        return np.asarray((self.lead(chips.prospects()) - self.prospects).mean(axis=0))

    def _draws_by_rule(self, rules: Ints) -> Array:
        in_front = np.minimum(self.front.sum(axis=0, dtype=np.int8), FRONTS[-1])
        chips = self.kept.held.sum(axis=1, dtype=np.int8)
        caution = PER_CHIP[rules] * (chips[0] - chips[1:].max(axis=0))
        caution += PER_POINT[rules] * self.ahead
        return np.asarray(self.bust + caution <= ALL_LIMITS[LIMIT[rules].astype(int), in_front])

    def _draws_by_points(self, policies: Ints) -> Array:
        """One draw ahead, with a lead worth less the safer it is."""
        width = np.square(WIDTH_OF_LEAD[policies]) * (1 + self.in_bag)
        passed = self.ahead - TURN_COST[policies]
        kept = passed - FEARS_THEFT[policies] * np.where(self.front, self._at_risk, 99).min(axis=0)
        gains = DARING[policies][..., None, :] * self._prospects_of(
            self.taking(self.kept, 0, self.safe)
        )
        drawn = np.where(self.in_bag > 1, kept, self.ahead)[..., None, :] + gains
        after_draw = (self.odds * self.safe * _utility(drawn, width[..., None, :])).sum(axis=-2)
        bust = passed + self._prospects_of(self.busted).sum(axis=0)
        after_draw += self.bust * _utility(bust, width)
        return np.asarray(after_draw > _utility(kept + TIE, width))


def _utility(lead: Floats, squared_width: Floats) -> Floats:
    return np.asarray(lead / np.sqrt(lead * lead + squared_width))


def swaps(rows: Positions, policies: Ints) -> Ints:
    """The rival with which the mover swaps the monkey that it has just drawn, or else 0."""
    players, each = seats_at(rows), np.arange(len(rows))
    options = np.concatenate([rows, *(swapped(rows, rival) for rival in range(1, players))])
    worths = Situation(options).worth().reshape(players, -1)
    best, chosen = LEAST_GAIN[policies] + worths[0], np.zeros((), int)
    for rival in range(1, players):
        animals = seats_in(rows)[:, rival, RUNS.start]
        is_new = rows[:, FRONT][each, animals % ANIMALS] == 0
        is_better = worths[rival] > best + TIE
        is_better &= (animals != NO_ANIMAL) & (is_new | (TAKES_ANY[policies] > 0))
        best, chosen = np.where(is_better, worths[rival], best), np.where(is_better, rival, chosen)
    return chosen
