"""The games of a match, dealt and ready to play."""

from collections.abc import Iterator
from typing import NamedTuple

from arena_game.contract import Game, State
from engine.referee import seeds
from engine.referee.game_errors import game_code
from engine.referee.seating import contenders_for

# Code that runs many times in a row is much quicker than code that waits for bots in between.
DEALT_AT_ONCE = 16


class DealtGame(NamedTuple):
    deal: int
    leg: int
    state: State
    contenders: list[int]  # by seat
    bot_seeds: list[int]  # by seat


def dealt_games(game: Game, seats: int, seed: bytes, deals: range, leg: int) -> Iterator[DealtGame]:
    """The games of one leg, in order. Raises GameError if one cannot be dealt."""
    for first in range(0, len(deals), DEALT_AT_ONCE):
        batch = deals[first : first + DEALT_AT_ONCE]
        yield from [_dealt_game(game, seats, seed, deal, leg) for deal in batch]


def _dealt_game(game: Game, seats: int, seed: bytes, deal: int, leg: int) -> DealtGame:
    with game_code():
        state = game.deal(seats, seeds.deal_seed(seed, deal))
    bot_seeds = [seeds.bot_seed(seed, deal, seat) for seat in range(seats)]
    return DealtGame(deal, leg, state, contenders_for(seats, deal, leg), bot_seeds)
