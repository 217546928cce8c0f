"""The Python kit, as the files that are put on every Python bot's import path."""

from pathlib import Path

import arena_game
from arena_game import GAMES
from arena_game.catalogue import python_name
from arena_game.folders import FOR_BOTS, files_of

# The kit is found without importing it, since it takes over standard output if that is a pipe.
ROOT = Path(arena_game.__file__).parents[1]
READING_FOLDERS = {"arena_game/folders.py", "arena_game/manifest.py"}


def kit_files() -> dict[str, bytes]:
    """The kit, the contract, a list of the games and their rules, as files by path."""
    files = files_of(ROOT, "arena_kit/**/*.py", "arena_game/**/*.py")
    games = {
        slug: {name: value for name, value in settings.items() if name != "folder"}
        for slug, settings in GAMES.settings.items()
    }
    return {
        **{path: source for path, source in files.items() if path not in READING_FOLDERS},
        "arena_game/installed.py": f"def installed_games():\n    return {games!r}\n".encode(),
        "arena_games/__init__.py": b"",
        **game_packages(),
    }


def game_packages() -> dict[str, bytes]:
    """Each game's rules and kit.py as an ordinary package in `arena_games`, as files by path."""
    return {
        f"arena_games/{python_name(slug)}/{path}": content
        for slug, settings in GAMES.settings.items()
        if (files := files_of(settings["folder"], *FOR_BOTS))
        for path, content in {"__init__.py": b"", **files}.items()
    }
