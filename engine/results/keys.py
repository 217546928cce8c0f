"""What decides the results of a deal. Names, paths and dates are no part of it."""

import hashlib
from typing import NamedTuple

from arena_game import GAMES, Game
from engine.luck.meter import LuckMeter
from engine.programs import Program, params_of
from engine.programs.params import as_json
from engine.referee import Limits
from engine.referee.parallel import Batch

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
    """Stands for the rules, seats, clock and memory. Each purpose keeps results of its own."""
    clock = limits.move_ms, limits.reserve_ms, limits.memory_mb
    return _digest(FORMAT, purpose, game.slug, game.digest, table_size, *clock)


def key_of(batch: Batch) -> Key:
    """The key of all batches that differ from this one only in their deals."""
    game, seats = GAMES[batch.game], len(batch.contenders)
    evaluator = LuckMeter(game, seats).name if batch.measures_luck else None
    terms = terms_of(game, seats, batch.limits, f"batches {evaluator}")
    return Key(terms, tuple(bot_id(each.program) for each in batch.contenders), batch.seed)


def _digest(*parts: str | int) -> str:
    return hashlib.sha256(repr(parts).encode()).hexdigest()[:32]
