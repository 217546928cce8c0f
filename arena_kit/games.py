"""The referee's own rules, and each game's kit.py as `arena_kit.SLUG`."""

import sys
from importlib.machinery import ModuleSpec
from types import ModuleType

from arena_game import GAMES, Game, IllegalActionError, RulesError, State
from arena_game.catalogue import import_part

__all__ = ["GAMES", "Game", "IllegalActionError", "RulesError", "State"]


class KitFinder:
    """Finds and loads a game's kit.py. Its methods are those that Python's imports call."""

    def find_spec(self, name: str, path: object, target: object = None) -> ModuleSpec | None:
        package, _, game = name.rpartition(".")
        if package == __package__ and (kit := import_part(game, "kit")):
            return ModuleSpec(name, self, loader_state=kit)  # type: ignore[arg-type]
        return None

    def create_module(self, spec: ModuleSpec) -> None:
        return None

    def exec_module(self, module: ModuleType) -> None:
        assert module.__spec__
        sys.modules[module.__name__] = module.__spec__.loader_state


sys.meta_path.append(KitFinder())
