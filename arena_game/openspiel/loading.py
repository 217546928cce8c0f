"""Turns a game.toml that names an OpenSpiel game into a Game."""

from contextlib import suppress
from typing import TYPE_CHECKING

from ..contract import Game, GameFolderError
from . import UnsuitableGameError, how_to_install, library

if TYPE_CHECKING:
    from ..catalogue import Settings


def openspiel_game(settings: "Settings") -> Game:
    """Make the Game. Raises GameFolderError, with the reason, if the arena cannot play it."""
    string, folder = settings["openspiel"], settings.get("folder")
    if not library():
        raise GameFolderError.of(folder or settings["slug"], how_to_install())
    if not folder:
        return _game_for_a_bot(string)
    from .trial import sizes_that_work

    if (folder / "rules.py").exists() or (folder / "rules").exists():
        raise GameFolderError.of(folder, "it has both `openspiel` and rules. Remove one of them.")
    try:
        sizes = sizes_that_work(string)
    except UnsuitableGameError as error:
        raise GameFolderError.of(folder, f'"{string}" {str(error).rstrip(".")}.') from None
    wanted = settings.get("table_sizes", sizes)
    if wrong := [size for size in wanted if size not in sizes]:
        reason = f'`seats` has {wrong[0]}, but "{string}" can have only {sizes}.'
        raise GameFolderError.of(folder, reason)
    from .game import SpielGame

    return SpielGame(string, wanted)


def _game_for_a_bot(string: str) -> Game:
    """Make the Game with no trial. A bot cannot start one, and the referee has made one."""
    from .game import SpielGame
    from .variant import table_sizes, variant_of

    sizes = []
    for size in table_sizes(string):
        with suppress(Exception):
            sizes.append(variant_of(string, size).players)
    return SpielGame(string, sizes)
