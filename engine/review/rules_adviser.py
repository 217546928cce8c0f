"""The Adviser of a game that is written with Rules, which needs no code from its author."""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from arena_game import GameError
from arena_game.rules_state import RulesState, copy_of
from engine.luck.features import Positions
from engine.luck.rules_features import array_of, outcomes_of_action
from engine.luck.valuing import Valuer
from engine.review.adviser import Adviser, Outcomes

NameMistake = Callable[[Any, str, str], object]  # is given a position, the action and the best


class RulesAdviser(Adviser):
    def __init__(self, valuer: Valuer, name_mistake: NameMistake | None) -> None:
        super().__init__(valuer)
        self._name_mistake = name_mistake

    def positions(self, states: Sequence[RulesState]) -> Positions:
        return array_of([state.position for state in states])

    def outcomes(self, states: Sequence[RulesState], actions: Sequence[str]) -> Outcomes:
        found = list(map(outcomes_of_action, (state.position for state in states), actions))
        return Outcomes(
            array_of([position for positions, _ in found for position in positions]),
            np.concatenate([odds for _, odds in found]),
            np.array([len(odds) for _, odds in found]),
        )

    def mistake(self, state: RulesState, action: str, best: str) -> str:
        words = self._name_mistake and self._name_mistake(copy_of(state.position), action, best)
        if not (words is None or isinstance(words, str)):
            raise GameError(f"`mistake` in review.py must give text or None, not {words!r:.40}.")
        return words or super().mistake(state, action, best)
