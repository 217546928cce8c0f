"""Gives Python bots OpenSpiel's library, in an arena that has one of its games."""

from dataclasses import replace

from arena_game import GAMES
from arena_game.openspiel import library
from engine.sandbox.filesystem import bubblewrap_can_read
from engine.sandbox.gate import Cell

FOLDER = "/openspiel"


def with_openspiel(cell: Cell) -> Cell:
    """The cell with that one file on its import path, read-only, if it may need it."""
    if "PYTHONPATH" not in cell.environment:
        return cell
    if not any("openspiel" in game for game in GAMES.settings.values()) or not (file := library()):
        return cell
    file, inside = file.resolve(), f"{FOLDER}/{file.name}"
    cell = cell.importing_from(FOLDER)
    if bubblewrap_can_read(file):
        return replace(cell, mounts=[*cell.mounts, "--ro-bind", str(file), inside])
    return replace(cell, files={**cell.files, inside: file.read_bytes()})
