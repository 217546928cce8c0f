"""Cheeky Monkey, by Reiner Knizia. The rules are in docs/games/cheeky-monkey.md."""

from collections.abc import Sequence
from typing import Any

from ..contract import Game, Sampler
from .chips import RecordedDraws, SeededDraws
from .sampling import CheekyMonkeySampler
from .state import CheekyMonkeyState

__all__ = ["GAME", "CheekyMonkey", "CheekyMonkeyState"]


class CheekyMonkey(Game):
    slug = "cheeky-monkey"
    title = "Cheeky Monkey"
    summary = "Draw animals from the bag and steal from rivals, but stop before one comes up twice."

    def deal(self, players: int, seed: bytes) -> CheekyMonkeyState:
        self.check_table_size(players)
        return CheekyMonkeyState(players, SeededDraws(seed))

    def replay(self, players: int, chance: Sequence[str]) -> CheekyMonkeyState:
        self.check_table_size(players)
        return CheekyMonkeyState(players, RecordedDraws(chance))

    def sampler(self, view: Any, events: Sequence[Any]) -> Sampler:
        return CheekyMonkeySampler(view, events)


GAME = CheekyMonkey()
