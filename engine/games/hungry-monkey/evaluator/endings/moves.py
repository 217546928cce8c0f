"""The sensible moves in many lines of play, and what each would do.

Each array is by move, and a line's moves lie together. A seat lays its monkeys on top. It never
peeks, since to follow all that it might see would cost more than it tells.
"""

from collections.abc import Iterator

import numpy as np

from engine.luck.features import Ints

from ...rules.state import GANG_SIZE
from ..positions import ANT, EFFECTS, MONGOOSE, MONKEY, NO_TOP, SNAKE, SPARROW, TIGER
from .counts import FITTING, NO_CARD, ONE, UNKNOWN, among, count_of, each_kind, one_of_each
from .lines import Lines

CROCODILE = MONGOOSE + 2
WORTH_KEEPING = ONE[MONGOOSE] + ONE[CROCODILE : MONKEY + 1].sum()  # these may be played singly
SKIP = UNKNOWN  # in the place of the card that a swap gives


class Plays:
    """To play cards, to reveal one, or to take the pile."""

    def __init__(self, lines: Lines) -> None:
        self.lines = lines
        self.line, kind, self.count, self.monkeys = _options(lines)
        self.takes, self.is_chance = kind == NO_CARD, kind == UNKNOWN
        self.kind = kind = np.minimum(kind, UNKNOWN)
        self.cards = cards = self.count * ONE[kind] + self.monkeys * ONE[MONKEY]
        self.held = lines.of(lines.hands)[self.line]
        self.from_row = self.held == 0

        pile, top, below = (each[self.line] for each in (lines.pile, lines.top, lines.top_monkeys))
        self.top = np.where(kind >= MONKEY, top, kind)
        self.top_monkeys = np.where(kind == MONKEY, below + self.count, self.monkeys)
        earlier = np.where(self.top == top, lines.run[self.line], below)
        self.run = earlier + self.count + self.monkeys
        fits = among(cards, FITTING[top]) > 0
        self.fails = ~fits & ~self.is_chance
        self.is_gang = fits & (self.run >= GANG_SIZE)
        acting = np.where(fits & ~self.is_gang, self.top, NO_TOP)
        self.clears = self.fails | self.is_gang | (acting == TIGER)
        beneath_ants = ((acting == ANT) & (top != ANT)) * (pile - below * ONE[MONKEY])
        self.taken = self.fails * (pile + cards) + beneath_ants

        self.pile = (pile + cards - self.taken) * ~self.clears
        self.hand = self.held - cards * ~self.from_row + self.taken
        self.row = lines.of(lines.rows)[self.line] - cards * self.from_row
        self.moves_again = (self.is_gang | (acting == MONGOOSE)) & (self.hand + self.row > 0)
        self.may_swap = (acting == SPARROW) & (self.hand > 0) & (self.row > 0)
        self.may_peek = (acting == SNAKE) & (self.row >= ONE[UNKNOWN])

    def made(self, chosen: Ints) -> Lines:
        """The lines after these moves, of which none may be chance."""
        lines = self.lines[self.line[chosen]]
        hand, clears = self.hand[chosen], self.clears[chosen]
        shown = lines.of(lines.shown) | one_of_each(self.taken[chosen])
        _set_hand(lines, hand, np.where(self.takes[chosen], one_of_each(hand), shown))
        lines.set_for_mover(lines.rows, self.row[chosen])
        lines.pile[:], lines.turned_up[:] = self.pile[chosen], 0
        lines.top[:] = np.where(clears, NO_TOP, self.top[chosen])
        lines.run[:] = self.run[chosen] * ~clears
        lines.top_monkeys[:] = self.top_monkeys[chosen] * ~clears
        lines.effect[:] = self.may_swap[chosen] * EFFECTS["sparrow"]
        lines.pass_turn(~self.moves_again[chosen] & (lines.effect == 0))
        return lines


class Swaps:
    """To swap a card of the hand for one of the row, or to skip that."""

    def __init__(self, lines: Lines) -> None:
        self.lines = lines
        hand, row = lines.of(lines.hands), lines.of(lines.rows)
        line, given = each_kind(hand + ONE[SKIP])
        pair, self.gained = each_kind(np.where(given == SKIP, ONE[SKIP], row[line]))
        self.line, self.given = line[pair], given[pair]
        self.held = hand[self.line]
        self.is_chance = np.zeros(len(pair), bool)  # a new card is seen only at the next move
        self.cards = ONE[self.given] - ONE[self.gained]  # what moves from the hand to the row

    def made(self, chosen: Ints) -> Lines:
        """The lines after these moves."""
        lines = self.lines[self.line[chosen]]
        cards = self.cards[chosen]
        _set_hand(lines, self.held[chosen] - cards, lines.of(lines.shown))
        lines.set_for_mover(lines.rows, lines.of(lines.rows) + cards)
        # Which unseen card was taken is not followed, so what a rival knew of them is forgotten.
        forgotten = lines.of(lines.spied) * lines.has_new_card()
        lines.set_for_mover(lines.spied, lines.of(lines.spied) - forgotten)
        lines.unknown += forgotten
        lines.effect[:] = 0
        lines.pass_turn(np.ones(len(lines), bool))
        return lines


Moves = Plays | Swaps


def by_kind_of_move(lines: Lines) -> Iterator[tuple[type[Moves], Lines]]:
    for kind, which in ((Plays, lines.effect == 0), (Swaps, lines.effect > 0)):
        if which.any():
            yield kind, lines[which]


def _options(lines: Lines) -> tuple[Ints, Ints, Ints, Ints]:
    """By play: its line, a kind, how many of that kind, and how many monkeys are added.

    A seat plays all its copies, or one, or adds the monkeys that make a gang or empty its hand.
    """
    hand = lines.of(lines.hands)
    face_down = np.where(lines.turned_up, lines.turned_up, one_of_each(lines.of(lines.rows)))
    usable = np.where(hand, among(hand, FITTING[lines.top]), face_down)
    line, kind = each_kind(np.where(usable, usable, ONE[NO_CARD]))
    count, hand = count_of(usable[line], kind), hand[line]
    monkeys = count_of(hand, MONKEY) * (kind < MONKEY)
    earlier = np.where(kind == lines.top[line], lines.run[line], lines.top_monkeys[line])
    empties = hand == count * ONE[kind] + monkeys * ONE[MONKEY]
    added = np.where(empties, monkeys, GANG_SIZE - count - earlier)
    is_open = np.ones((len(line), 3), bool)
    is_open[:, 1] = (count > 1) & (ONE[kind] & WORTH_KEEPING > 0)
    is_open[:, 2] = (added > 0) & (added <= monkeys)
    each, form = np.divmod(np.flatnonzero(is_open), 3)
    return line[each], kind[each], np.where(form == 1, 1, count[each]), added[each] * (form == 2)


def _set_hand(lines: Lines, hand: Ints, shown: Ints) -> None:
    lines.set_for_mover(lines.hands, hand)
    lines.set_for_mover(lines.shown, shown & one_of_each(hand))
