"""Cheeky Monkey, by Reiner Knizia. The rules are in ../README.md."""

from collections.abc import Sequence
from typing import Any

from arena_game.contract import Game, Sampler

from .chips import RecordedDraws, SeededDraws
from .sampling import CheekyMonkeySampler
from .state import CheekyMonkeyState

__all__ = ["CheekyMonkey", "CheekyMonkeyState"]


class CheekyMonkey(Game):
    has_secrets = False

    def deal(self, players: int, seed: bytes) -> CheekyMonkeyState:
        self.check_table_size(players)
        return CheekyMonkeyState(players, SeededDraws(seed))

    def replay(self, players: int, chance: Sequence[str]) -> CheekyMonkeyState:
        self.check_table_size(players)
        return CheekyMonkeyState(players, RecordedDraws(chance))

    def sampler(self, view: Any, events: Sequence[Any]) -> Sampler:
        return CheekyMonkeySampler(view, events)
