"""Finds the games' folders. A bot's sandbox has a list of the games in place of this file."""

import os
from collections.abc import Iterator
from importlib.metadata import EntryPoint, entry_points
from importlib.util import find_spec
from pathlib import Path

from .catalogue import Settings, python_name
from .contract import GameFolderError
from .folders import MANIFEST, read_folder

BUILT_IN = Path(__file__).resolve().parents[1] / "engine" / "games"
SETTING = "ARENA_GAMES"
ENTRY_POINTS = "monkey_arena.games"


def installed_games() -> dict[str, Settings]:
    """The settings of every game by slug, in alphabetical order."""
    found: dict[str, Settings] = {}
    for slug, folder in sorted(_folders()):
        if other := found.get(python_name(slug)):
            raise GameFolderError(
                f"Two games are called {slug}: {other['folder']} and {folder}. "
                "Rename or remove one of them."
            )
        found[python_name(slug)] = read_folder(folder, slug)
    return {settings["slug"]: settings for settings in found.values()}


def _folders() -> Iterator[tuple[str, Path]]:
    for manifest in BUILT_IN.glob(f"*/{MANIFEST}"):
        yield manifest.parent.name, manifest.parent
    if home := os.environ.get(SETTING, "").strip():
        for folder in _folders_in(Path(home)):
            yield folder.name, folder
    for entry in entry_points(group=ENTRY_POINTS):
        yield entry.name, _folder_of(entry)


def _folders_in(home: Path) -> list[Path]:
    try:
        if (home / MANIFEST).exists():
            raise GameFolderError(
                f"{SETTING} names {home}, which is one game. Name the folder that holds it."
            )
        return [path for path in home.iterdir() if path.name[0] not in "._" and path.is_dir()]
    except OSError as error:
        reason = f"{SETTING} names {home}, which cannot be read as a folder: {error.strerror}."
        raise GameFolderError(reason) from error


def _folder_of(entry: EntryPoint) -> Path:
    """The entry point's value names a package, whose folder is the game's."""
    start = f"The entry point {entry.name} of {ENTRY_POINTS} names {entry.value}"
    try:
        spec = find_spec(entry.value)
    except Exception as error:  # the packages around it are imported
        raise GameFolderError(f"{start}, which cannot be found: {error}.") from error
    if not (spec and spec.submodule_search_locations):
        raise GameFolderError(f"{start}, which is not an installed package.")
    return Path(next(iter(spec.submodule_search_locations)))
