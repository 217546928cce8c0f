"""An OpenSpiel game as arrays, through its own tensors and ids of actions."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from ..contract import Event, Game
from ..encoding import Choices, Encoding, NoEncoderError, Observation
from .game import SpielGame

LARGEST = float(np.finfo(np.float32).max)  # OpenSpiel states no bounds


class SpielEncoding(Encoding):
    """Uses the tensor that a seat is sent. A bot works out a plain board game's for itself."""

    def __init__(self, game: Game, players: int) -> None:
        super().__init__(game, players)
        assert isinstance(game, SpielGame)
        variant = game.variants[players]
        spiel = variant.spiel
        is_known = game.can_sample and spiel.get_type().provides_observation_tensor
        if not (variant.tensor or is_known):
            raise NoEncoderError(
                f"{game.title} cannot turn its views into numbers, as OpenSpiel has no tensor "
                "for it that a bot can be given. Add an encoder.py to its folder."
            )
        self._tensor = variant.tensor or "observation_tensor"
        self.size = getattr(spiel, f"{self._tensor}_size")()
        self.bounds = -LARGEST, LARGEST
        self.action_count = spiel.num_distinct_actions()

    def observe(self, state: Any, seat: int) -> Observation:
        return np.array(getattr(state.position.spiel, self._tensor)(seat), np.float32)

    def choices(self, state: Any) -> Choices:
        return {number: action for action, number in state.position.legal_actions().items()}

    def number(self, state: Any, action: str) -> int:
        return int(state.position.legal_actions()[action])

    def of_turn(
        self, seat: int, view: Any, events: Sequence[Event], legal: Sequence[str]
    ) -> tuple[Observation, Choices]:
        choices = dict(zip(view["legal_ids"], legal, strict=True))
        if "tensor" in view:
            return np.array(view["tensor"], np.float32), choices
        return self.observe(self.game.sampler(view, events)(), seat), choices
