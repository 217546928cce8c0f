"""Measures the luck in a game, so that it can be taken out of the score. See docs/luck.md."""

from typing import TYPE_CHECKING

from arena_game import Game
from arena_game.folders import WEIGHTS

if TYPE_CHECKING:
    from engine.luck.evaluator import Evaluator


def evaluator_of(game: Game) -> "Evaluator | None":
    """The game's evaluator, or None if it has no fitted one. A broken one is a GameFolderError."""
    if not (game.folder / WEIGHTS).is_file():
        return None
    from engine.luck.loading import load_evaluator  # numpy is slow to load

    return load_evaluator(game)
