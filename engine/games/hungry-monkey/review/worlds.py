"""States in the middle of a game as the evaluator sees them, with a strong player in every seat."""

from functools import cache, cached_property
from typing import Self

from ..evaluator.positions import MOST_OF_A_HABIT, Position, counted
from ..rules.cards import CARDS, DECK
from ..rules.state import HungryMonkeyState

WHOLE_DECK = counted(DECK)
# How often house:expert shows each of the habits in a round.
EXPERTS_HABITS = 0.52, 0.1, 0.05, 0.025, 0.09, 0.07, 0.015, 0.15, 0.01


class World(Position):
    """Every hand is known, and so is each face-down card that any seat has seen.

    The seats' real habits are left out, since a rival's habits tell of its hidden cards.
    """

    def __init__(self, state: HungryMonkeyState) -> None:
        self.state = state
        self.new_cards = [()] * state.players
        self.habits = [_experts_habits(state.turns // state.players)] * state.players
        self._rows = [self._packed_row(seat) for seat in range(state.players)]
        seen = [
            card
            for owner, row in enumerate(state.rows)
            for slot, card in enumerate(row)
            if card and self._is_known(owner, slot)
        ]
        hands = tuple(map(counted, state.hands))
        self._unknown = WHOLE_DECK - sum(hands) - counted(seen + state.pile + state.discards)
        self.key = *hands, *seen  # equal for samples of one position that the evaluator sees alike

    @cached_property
    def odds(self) -> dict[str, float]:
        """Of each card that an unknown one may be."""
        unknown = self.unknown_cards()
        return {card: n / sum(unknown) for card, n in zip(CARDS, unknown, strict=True) if n}

    def outcomes(self, action: str) -> list[tuple[bytes, float]]:
        """The positions that an action leads to, with their odds. Cards to draw stay unknown."""
        if not self.uncovered_by(action):
            return [(self.made(action).packed(), 1.0)]
        return [(self.after(action, card).packed(), odds) for card, odds in self.odds.items()]

    def made(self, action: str) -> Self:
        """The world at the next choice or chance after this action."""
        twin = object.__new__(type(self))
        twin.state = self.state.copy()
        twin.new_cards, twin.habits = self.new_cards.copy(), self.habits
        twin._unknown, twin._rows = self._unknown, self._rows.copy()
        twin.apply(action)
        while forced := twin.forced_action():
            twin.apply(forced)
        return twin

    def at_rest(self) -> Self:
        return self.made(forced) if (forced := self.forced_action()) else self


@cache
def _experts_habits(rounds: int) -> bytes:
    return bytes(min(round(rate * rounds), MOST_OF_A_HABIT) for rate in EXPERTS_HABITS)
