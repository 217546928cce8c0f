"""A rough forecast of the next moves, once there is nothing left to draw.

From then on little is left to chance until a seat must turn up a card that it has not seen. A small
network cannot follow so many moves, so it is told where they would lead if all played in one simple
way. The forecast is only a hint, and leaves out swaps and peeks: a wrong one biases nothing.
"""

from typing import NamedTuple

import numpy as np

from engine.luck.features import Floats, Ints

from ..rules import cards
from ..rules.state import GANG_SIZE
from .positions import KINDS, NO_TOP
from .unpacking import ANSWERS, FITS, Unpacked

ANT, MONGOOSE, TIGER, MONKEY, MIDDLING = (
    cards.SORT_ORDER[card] for card in (cards.ANT, cards.MONGOOSE, cards.TIGER, cards.MONKEY, "6")
)
MOVES = 16
FADING = 0.85  # a pick-up is so much less sure with each move before it
NEVER = np.float32(-1000)
# [card, group]: ants, low cards, fair cards, tens, and the cards that stop nearly anything.
GROUPS = np.eye(5, dtype=np.float32)[[0, 1, 1, 1, 1, 1, 2, 1, 2, 3, 4, 4]]
ONES = np.ones(KINDS, np.float32)


class Way(NamedTuple):
    """A way to play."""

    urges: Floats  # by card: how glad a seat is to shed it
    is_cunning: bool  # whether it also looks at the pile and at the next seat's cards


LOWEST_FIRST = Way(np.array([0, *range(KINDS - 1, 0, -1)], np.float32), is_cunning=False)
CUNNING = Way(np.array([9, 12, 11.3, 11, 9, 8, 6, 5, 0, -7, -2, -6], np.float32), is_cunning=True)
BURDENS = np.array([0, 9, 9, 9, 7, 6, 0, 4, -1, -5, 3, -8], np.float32)  # of a kind in the hand


class Forecast:
    """Cards are counted in arrays of [seat, position, card] or [position, card]."""

    def __init__(self, start: Unpacked, way: Way) -> None:
        self._way = way
        self._next_seat, self._odds, self._blind = start.next_seat, start.odds, start.blind[:, 0]
        self._hands = start.hand.transpose(0, 2, 1).copy()
        self._hands[..., MIDDLING] += start.new_cards[:, 0]
        self._rows = start.row.transpose(0, 2, 1).copy()
        self._pile = start.pile.T.copy()
        self._top, self._run = start.top[0].astype(int), start.run[0].copy()
        self._is_late = start.draw_pile[0] == 0
        self._seat = np.zeros_like(self._top)
        self._moves = np.zeros_like(self._run)
        self._picked_up = np.zeros_like(self._blind)
        self._has_stopped = np.zeros(self._blind.shape, bool)  # to take a chance
        going: Ints = np.flatnonzero(self._is_late)
        for _ in range(MOVES):
            if not len(going := self._move(going)):
                break

    def kinds_in_hand(self) -> Floats:
        """[seat, position], when the forecast ends."""
        return np.minimum(self._hands, 1) @ ONES

    def features(self) -> Floats:
        """[seat, item, position]: how each seat stands when the forecast ends."""
        kinds, row_size = self.kinds_in_hand(), self._rows @ ONES + self._blind
        risk = self._has_stopped * (1 - self._odds[self._top, np.arange(len(self._top))])
        items = [
            *(np.minimum(self._hands, 1) @ GROUPS).transpose(2, 0, 1),
            np.sqrt(kinds),
            row_size,
            (self._rows @ GROUPS[:, 3:]).sum(axis=2),
            (kinds + row_size == 0) * FADING ** (self._moves / 2),
            self._has_stopped * FADING ** (self._moves / 2),
            risk,
            risk * np.sqrt(np.minimum(self._pile, 1) @ ONES),
            np.sqrt(self._picked_up),
        ]
        found: Floats = np.stack(items, axis=1, dtype=np.float32) * self._is_late
        return found

    def _move(self, going: Ints) -> Ints:
        """Make a move in each of these positions, and return those that go on."""
        seat, top, run = self._seat[going], self._top[going], self._run[going]
        hand, row, pile = self._hands[seat, going], self._rows[seat, going], self._pile[going]
        hand_size, each = hand @ ONES, np.arange(len(going))
        from_row = hand_size == 0
        usable = np.where(from_row[:, None], np.minimum(row, 1), hand)
        urges = self._urges(going, usable, pile) + NEVER * (usable * FITS[top] == 0)
        card = urges.argmax(axis=1)
        urge = urges[each, card]
        fails = urge < NEVER / 2
        is_safe = (self._odds[top, going] > 0.7) & (card > MONGOOSE)
        stops = from_row & (self._blind[seat, going] > 0) & (fails | (card == ANT) | is_safe)
        self._has_stopped[seat, going] = stops
        card = np.where(from_row & fails, usable.argmax(axis=1), card)

        played = np.zeros_like(hand)
        count = np.where(card >= TIGER, 1, usable[each, card]) * (from_row | ~fails) * ~stops
        played[each, card] = count
        if self._way.is_cunning:  # it adds its monkeys if that empties its hand
            others = hand[:, MONKEY] - played[:, MONKEY]
            others *= count + others == hand_size
            played[:, MONKEY] += others
            count += others
        new_top = np.where(card == MONKEY, top, card)
        run = count + run * (new_top == top)
        is_gang = ~fails & (run >= GANG_SIZE)
        clears = ~stops & (fails | is_gang | (card == TIGER))
        taken = pile * (~stops & (fails | ((card == ANT) & (top != ANT) & ~is_gang)))[:, None]
        taken += played * fails[:, None]

        self._hands[seat, going] = hand = hand + taken - played * ~from_row[:, None]
        self._rows[seat, going] = row = row - played * from_row[:, None]
        self._pile[going] = (pile + played - taken) * ~clears[:, None]
        self._top[going] = np.where(clears, NO_TOP, np.where(stops, top, new_top))
        self._run[going] = run * ~clears
        self._picked_up[seat, going] += np.minimum(taken, 1) @ ONES * FADING ** self._moves[going]
        self._moves[going] += 1
        moves_again = is_gang | (~fails & (new_top == MONGOOSE))
        self._seat[going] = np.where(moves_again, seat, self._next_seat[seat, going])
        is_out = (hand + row) @ ONES + self._blind[seat, going] == 0
        return np.compress(~stops & ~is_out, going)

    def _urges(self, going: Ints, usable: Floats, pile: Floats) -> Floats:
        """[position, card]: how much the mover wants to play it, if it can."""
        if not self._way.is_cunning:
            return self._way.urges
        top, each = self._top[going], np.arange(len(going))
        rival = self._next_seat[self._seat[going], going]
        hand, row = self._hands[rival, going], self._rows[rival, going]
        hand_size, piled = hand @ ONES, np.minimum(pile, 1)
        is_stuck = hand @ ANSWERS.T == 0
        stuck = np.where(hand_size[:, None] > 0, is_stuck, 1 - ANSWERS.mean(axis=1))
        stuck[:, MONKEY] = stuck[each, top]
        stuck[:, [ANT, MONGOOSE, TIGER]] = 0
        cards_left = np.maximum(hand_size + row @ ONES + self._blind[rival, going], 1)
        urges: Floats = self._way.urges + stuck * (2 * piled @ ONES + 2 + 16 / cards_left)[:, None]
        urges[:, ANT] -= (piled * (usable == 0)) @ BURDENS
        urges[:, TIGER] -= piled @ ONES
        urges[:, MONGOOSE] -= 20 * (usable @ ANSWERS[MONGOOSE] == usable[:, MONGOOSE])
        runs = usable.copy()
        runs[each, top] += self._run[going]
        urges += np.float32(8) * (runs >= GANG_SIZE)
        return urges
