"""Gives Python bots OpenSpiel's library, in an arena that has one of its games."""

import os
import stat
from dataclasses import replace
from pathlib import Path

from arena_game import GAMES
from arena_game.openspiel import library
from engine.sandbox.gate import Cell

FOLDER = "/openspiel"


def with_openspiel(cell: Cell) -> Cell:
    """The cell with that one file on its import path, read-only, if it may need it."""
    if "PYTHONPATH" not in cell.environment:
        return cell
    if not any("openspiel" in game for game in GAMES.settings.values()) or not (file := library()):
        return cell
    file, inside = file.resolve(), f"{FOLDER}/{file.name}"
    path = {"PYTHONPATH": f"{cell.environment['PYTHONPATH']}:{FOLDER}"}
    cell = replace(cell, environment={**cell.environment, **path})
    if _bubblewrap_can_read(file):
        return replace(cell, mounts=[*cell.mounts, "--ro-bind", str(file), inside])
    return replace(cell, files={**cell.files, inside: file.read_bytes()})


def _bubblewrap_can_read(file: Path) -> bool:
    """Started by root, it runs as nobody."""
    return os.geteuid() != 0 or bool(
        file.stat().st_mode & stat.S_IROTH
        and all(folder.stat().st_mode & stat.S_IXOTH for folder in file.parents)
    )
