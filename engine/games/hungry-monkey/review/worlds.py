"""A game in the middle, as the evaluator sees it."""

from typing import Self

from ..evaluator.habits import HABITS
from ..evaluator.positions import Position, counted
from ..rules.cards import CARDS, DECK
from ..rules.state import HungryMonkeyState

WHOLE_DECK = counted(DECK)


class World(Position):
    """Every hand is known, and so is each face-down card that any seat has seen."""

    def __init__(self, state: HungryMonkeyState) -> None:
        self.state = state
        self.new_cards = [()] * state.players
        self.habits = [bytes(HABITS)] * state.players
        self._rows = [self._packed_row(seat) for seat in range(state.players)]
        seen = [
            card
            for owner, row in enumerate(state.rows)
            for slot, card in enumerate(row)
            if card and self._is_known(owner, slot)
        ]
        self._unknown = WHOLE_DECK - sum(
            map(counted, (seen, state.pile, state.discards, *state.hands))
        )

    def outcomes(self, action: str) -> list[tuple[bytes, float]]:
        if not self.uncovered_by(action):
            after = self._copy()
            after.apply(action)
            return [(after.at_rest().packed(), 1.0)]
        unknown = self.unknown_cards()
        possible = [(card, count) for card, count in zip(CARDS, unknown, strict=True) if count]
        return [
            (self.after(action, card).packed(), count / sum(unknown)) for card, count in possible
        ]

    def at_rest(self) -> Self:
        world = self._copy() if self.forced_action() else self
        while forced := world.forced_action():
            world.apply(forced)
        return world

    def _copy(self) -> Self:
        twin = object.__new__(type(self))
        twin.state = self.state.copy()
        twin.new_cards, twin.habits = self.new_cards.copy(), self.habits
        twin._unknown, twin._rows = self._unknown, self._rows.copy()
        return twin
