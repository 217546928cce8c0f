"""A game as the evaluator sees it: all the cards that any seat has used, and no others.

A card that is dealt, drawn or swapped into a hand stays unknown until its holder's next action.
No bot is told of it sooner, so until then it is equally likely to be any of the unknown cards,
however the bots play. A card of the draw pile or a row is known once it is turned up or peeked at.
"""

from collections.abc import Iterable
from typing import Self

import numpy as np

from engine.luck.features import Positions

from ..rules import cards as deck
from ..rules.cards import CARDS, SORT_ORDER, run_length, top_animal
from ..rules.state import HAND_SIZE, ROW_SIZE, HungryMonkeyState
from ..rules.views import UNKNOWN
from .habits import HABITS, habits_shown

KINDS = len(CARDS)
NO_TOP = KINDS - 1  # a monkey is never the top animal, so its number is free
ANT, SPARROW, SNAKE, MONGOOSE, TIGER, MONKEY = (  # as kinds
    SORT_ORDER[card]
    for card in (deck.ANT, deck.SPARROW, deck.SNAKE, deck.MONGOOSE, deck.TIGER, deck.MONKEY)
)
EFFECTS = {None: 0, "sparrow": 1, "snake": 2}

# A packed position is bytes: these of the table, and then each seat's, from the mover's on.
MOVER, TOP, RUN, TOP_MONKEYS, EFFECT, DRAW_PILE = range(6)
PILE = slice(6, 6 + KINDS)  # cards are counted by kind
UNKNOWN_CARDS = slice(PILE.stop, PILE.stop + KINDS)
TABLE_BYTES = UNKNOWN_CARDS.stop

HAND = slice(0, KINDS)
HAND_UNKNOWN = HAND.stop
ROW_OWNER_KNOWS = slice(HAND_UNKNOWN + 1, HAND_UNKNOWN + 1 + KINDS)
ROW_RIVAL_KNOWS = slice(ROW_OWNER_KNOWS.stop, ROW_OWNER_KNOWS.stop + KINDS)
ROW_UNKNOWN = ROW_RIVAL_KNOWS.stop
SEAT_HABITS = slice(ROW_UNKNOWN + 1, ROW_UNKNOWN + 1 + HABITS)
SHOWN = slice(SEAT_HABITS.stop, SEAT_HABITS.stop + KINDS)  # 1 for each kind that all know it holds
RANK = SHOWN.stop  # 0 while the seat is still playing
SEAT_BYTES = RANK + 1

# Counts are added up as one number, with a byte for each kind of card.
ONE_CARD = {card: 256**kind for kind, card in enumerate((*CARDS, UNKNOWN))}
ONE_OF_EACH = sum(ONE_CARD.values())
MOST_OF_A_HABIT = 50


def counted(cards: Iterable[str]) -> int:
    return sum(map(ONE_CARD.__getitem__, cards))


def _one_of_each(counts: int) -> int:
    return (counts + 127 * ONE_OF_EACH) >> 7 & ONE_OF_EACH


def as_array(rows: list[bytes]) -> Positions:
    return np.frombuffer(b"".join(rows), np.uint8).reshape(len(rows), -1)


def seats_of(positions: Positions, players: int) -> Positions:
    """[position, seat from the mover's on, byte]."""
    return positions[:, TABLE_BYTES:].reshape(len(positions), players, SEAT_BYTES)


class Position:
    """A state of the rules, and which of its cards are still unknown."""

    def __init__(self, state: HungryMonkeyState) -> None:
        """Start from a game that has just been dealt."""
        self.state = state
        # By seat, the unknown cards in its hand. They are in the order dealt, since the first card
        # of a sorted hand is more likely to be low.
        starts = range(0, state.players * (HAND_SIZE + ROW_SIZE), HAND_SIZE + ROW_SIZE)
        self.new_cards = [tuple(state.chance[start : start + HAND_SIZE]) for start in starts]
        self.habits = [bytes(HABITS)] * state.players
        self.shown = [0] * state.players  # the kinds that all have seen a seat pick up
        self._unknown = counted(state.chance)
        self._rows = [self._packed_row(seat) for seat in range(state.players)]

    def unknown_cards(self) -> bytes:
        """How many of each kind there are."""
        return self._unknown.to_bytes(KINDS, "little")

    def look(self) -> str:
        """Make one of the mover's new cards known, and return it."""
        seat = self.state.seat
        card, *others = self.new_cards[seat]
        self.new_cards[seat] = tuple(others)
        self._unknown -= ONE_CARD[card]
        return card

    def uncovered_by(self, action: str) -> tuple[list[str] | list[str | None], int] | None:
        """Where the unknown card lies that this action shows, as a list and an index."""
        state = self.state
        if action == "flip":
            return state.draw_pile, 0
        if not action.startswith(("reveal", "peek")):
            return None
        owner = int(action[-3]) if action.startswith("peek") else state.seat
        slot = int(action[-1])
        return None if self._is_known(owner, slot) else (state.rows[owner], slot)

    def note_habits(self, action: str) -> None:
        if shown := habits_shown(self.state, action):
            counts = bytearray(self.habits[self.state.seat])
            for habit in shown:
                counts[habit] += counts[habit] < MOST_OF_A_HABIT
            self.habits[self.state.seat] = bytes(counts)

    def apply(self, action: str) -> None:
        """The mover must have looked at all its cards."""
        state = self.state
        seat, draw_pile, new = state.seat, state.draw_pile.copy(), []
        if uncovered := self.uncovered_by(action):
            cards, index = uncovered
            self._unknown -= ONE_CARD[cards[index] or UNKNOWN]
        elif action.startswith("swap") and not self._is_known(seat, slot := int(action[-1])):
            new.append(state.rows[seat][slot] or UNKNOWN)
        state.apply(action)
        if draw_pile or new:
            drawn = draw_pile[action == "flip" : len(draw_pile) - len(state.draw_pile)]
            self.new_cards[seat] = (*new, *drawn)
        self._note_shown(seat, action)
        if action.startswith(("reveal", "swap", "peek")):
            owner = int(action[-3]) if action.startswith("peek") else seat
            self._rows[owner] = self._packed_row(owner)

    def forced_action(self) -> str | None:
        """The only legal action, if there is one and it depends on no unknown card."""
        state = self.state
        if state.draw_pile or self.new_cards[state.seat]:
            return None
        legal = state.legal_actions()
        return legal[0] if len(legal) == 1 and not self.uncovered_by(legal[0]) else None

    def copy(self) -> Self:
        twin = object.__new__(type(self))
        twin.state, twin.habits = self.state.copy(), self.habits
        twin.new_cards, twin.shown = self.new_cards.copy(), self.shown.copy()
        twin._unknown, twin._rows = self._unknown, self._rows.copy()
        return twin

    def after(self, action: str, card: str | None = None) -> Self:
        """The position after an action, had it uncovered this card."""
        twin = self.copy()
        if card and (uncovered := twin.uncovered_by(action)):
            cards, index = uncovered
            cards[index] = card
        twin.apply(action)
        return twin

    def packed(self) -> bytes:
        state = self.state
        pile, top = state.pile, top_animal(state.pile)
        table = (
            state.seat,
            SORT_ORDER[top] if top else NO_TOP,
            run_length(pile, top),
            run_length(pile, None),
            EFFECTS[state.effect],
            len(state.draw_pile),
        )
        parts = [bytes(table), counted(pile).to_bytes(KINDS, "little"), self.unknown_cards()]
        ranks = state.ranks() if state.over or state.out else None
        for seat in (*range(state.seat, state.players), *range(state.seat)):
            held = counted(state.hands[seat])
            if new := self.new_cards[seat]:
                held += len(new) * ONE_CARD[UNKNOWN] - counted(new)
            rank = ranks[seat] if ranks and (state.over or seat in state.out) else 0
            parts += (held.to_bytes(KINDS + 1, "little"), self._rows[seat], self.habits[seat])
            parts += (self.shown[seat].to_bytes(KINDS, "little"), rank.to_bytes())
        return b"".join(parts)

    def _note_shown(self, seat: int, action: str) -> None:
        took = self.state.events(seat, since=-1)[0].get("took", ())
        if took or self.shown[seat]:
            held = _one_of_each(counted(self.state.hands[seat]) - counted(self.new_cards[seat]))
            # A seat that must take the pile shows much of the rest of its hand too.
            shown = held if action == "take" else self.shown[seat] | _one_of_each(counted(took))
            self.shown[seat] = shown & held

    def _is_known(self, owner: int, slot: int) -> bool:
        return any(rows[owner][slot] != UNKNOWN for rows in self.state.known_rows)

    def _packed_row(self, owner: int) -> bytes:
        owner_knows = rival_knows = 0
        for slot, card in enumerate(self.state.rows[owner]):
            if card and self.state.known_rows[owner][owner][slot] == card:
                owner_knows += ONE_CARD[card]
            elif card:
                rival_knows += ONE_CARD[card if self._is_known(owner, slot) else UNKNOWN]
        return owner_knows.to_bytes(KINDS, "little") + rival_knows.to_bytes(KINDS + 1, "little")
