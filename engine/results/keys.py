"""What decides the results of a deal. Names, paths and dates are no part of it."""

import hashlib
import os
from typing import NamedTuple

from arena_game import Game
from arena_game.folders import FOR_BOTS, files_of
from engine.programs import Program, params_of
from engine.programs.params import as_json
from engine.referee import Limits
from engine.sandbox import packages

FORMAT = 1  # raise it if the same key would give other games, or other data


class Key(NamedTuple):
    """A series of deals."""

    terms: str
    bots: tuple[str, ...]  # by contender
    seed: bytes


def bot_id(program: Program) -> str:
    """Stands for a bot's source and parameters."""
    return _digest(program.digest, as_json(params_of(program)))


def terms_of(game: Game, table_size: int, limits: Limits, purpose: str) -> str:
    """Stands for the rules, seats, clock and memory, and for what bots can import.

    Each purpose keeps results of its own.
    """
    clock = limits.move_ms, limits.reserve_ms, limits.memory_mb
    imports = files_of(game.folder, *FOR_BOTS), sorted(os.environ.get(packages.SETTING, "").split())
    return _digest(FORMAT, purpose, game.slug, game.digest, table_size, clock, imports)


def _digest(*parts: object) -> str:
    return hashlib.sha256(repr(parts).encode()).hexdigest()[:32]
