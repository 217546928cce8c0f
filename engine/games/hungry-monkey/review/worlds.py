"""States in the middle of a game as the evaluator sees them, with a strong player in every seat."""

from functools import cached_property
from typing import Self

from ..evaluator.positions import Position, counted
from ..rules.cards import CARDS, DECK
from ..rules.state import HungryMonkeyState

WHOLE_DECK = counted(DECK)
EXPERTS_HABITS = bytes([13, 3, 1, 1, 2, 2, 0, 4, 0])  # what house:expert shows in a usual game


class World(Position):
    """Every hand is known, and so is each face-down card that any seat has seen.

    The seats' real habits are left out, since a rival's habits tell of its hidden cards.
    """

    def __init__(self, state: HungryMonkeyState) -> None:
        self.state = state
        self.new_cards = [()] * state.players
        self.habits = [EXPERTS_HABITS] * state.players
        taken: list[set[str]] = [set() for _ in state.hands]
        for event in state.events(state.seat):
            if "took" in event:
                taken[event["seat"]].update(event["took"])
        self.shown = list(map(counted, map(set.intersection, taken, state.hands)))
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
        possible = self.odds.items() if self.uncovered_by(action) else [(None, 1.0)]
        return [(self.after(action, card).at_rest().packed(), odds) for card, odds in possible]

    def at_rest(self) -> Self:
        """The world at the next choice or chance."""
        world = self
        while forced := world.forced_action():
            world = world.after(forced)
        return world
