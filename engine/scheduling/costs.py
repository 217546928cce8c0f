"""What a match costs in worker time, and how many deals a ladder gives it."""

import math
from collections.abc import Sequence
from statistics import fmean
from typing import NamedTuple, Self

import msgspec

from engine.referee import BotResult, Limits

STORING_SECONDS = 0.05  # to claim a match and store its result
MATCH_SECONDS = 15.0
FIRST_MATCH_SECONDS = 6.0
CHEAP_SECONDS = 0.1  # for a game. Rivals that are quicker than this cost about the same.
FEWEST_DEALS = 2  # one deal shows nothing of how much the scores vary
PLAY_PER_START = 4  # a match plays for at least this many times as long as its bots take to start
MEMORY_SECONDS = 60.0  # of a bot's play, by which its pace so far has lost most of its weight
MEMORY_GAMES = 200  # or this many games, if they are quicker

REFEREE_START_SECONDS = 0.015  # for each process
REFEREE_MOVE_SECONDS = 0.00003
THINKS_TO_THE_CLOCK = 0.6  # a bot that uses this share of its clock is taken to follow the clock
# The seconds that each seat must add to a game for its luck to be worth measuring. That takes up
# to about as long again, and saves two games in three.
SLOW_SEAT = 0.01


class Pace(NamedTuple):
    """The worker time that one seat takes, in seconds."""

    start: float  # for each new process, of which a match has one in each leg
    game: float

    @classmethod
    def mean(cls, paces: Sequence["Pace"], weights: Sequence[float] | None = None) -> Self:
        return cls(*(fmean(seconds, weights) for seconds in zip(*paces, strict=True)))


INSTANT = Pace(start=0.03, game=0.003)  # a Python bot that answers at once


class Timing(msgspec.Struct, frozen=True):
    """How long a version took in one match, such as its check. Times are in seconds."""

    start: float  # until a process's first reply
    move: float
    allowed: float  # for a move by that match's clock, with the reserve spread over the game
    moves: float  # its own in a game
    table_size: int

    @classmethod
    def of(cls, bot: BotResult, games: int, table_size: int, limits: Limits) -> Self:
        moves, starting = max(bot.decisions, 1), sum(bot.starts)
        return cls(
            start=starting / max(len(bot.starts), 1),
            move=max(bot.seconds - starting, 0) / max(moves - len(bot.starts), 1),
            allowed=_allowed(limits, moves / games),
            moves=moves / games,
            table_size=table_size,
        )

    def pace(self, limits: Limits, game_length: float = 1) -> Pace:
        """Its pace on any clock, in games in which it makes `game_length` times as many moves."""
        moves = self.moves * game_length
        allowed = _allowed(limits, moves)
        if self.move >= THINKS_TO_THE_CLOCK * self.allowed:
            move = allowed * min(self.move / self.allowed, 1)
        else:
            move = min(self.move, allowed)
        return Pace(self.start + REFEREE_START_SECONDS, moves * (move + REFEREE_MOVE_SECONDS))


def _allowed(limits: Limits, moves: float) -> float:
    return (limits.move_ms + limits.reserve_ms / moves) / 1000


def match_seconds(paces: Sequence[Pace], deals: float) -> float:
    """How long a match between these seats takes."""
    return STORING_SECONDS + len(paces) * sum(pace.start + deals * pace.game for pace in paces)


def seconds_left(expected: float, elapsed: float) -> float:
    """Of a running match. One that is late is taken to go on for a part of what it has had."""
    return max(expected - elapsed, elapsed / 10)


def deals_for(paces: Sequence[Pace], most: int, *, is_first: bool = False) -> int:
    """The deals of a ladder match: the ladder's own number, or fewer if that would take long.

    A version's first match is shorter still, since its author is waiting for an Elo.
    """
    starting = match_seconds(paces, 0)
    a_deal = max(match_seconds(paces, 1) - starting, 1e-9)
    playing = FIRST_MATCH_SECONDS if is_first else max(MATCH_SECONDS, PLAY_PER_START * starting)
    return min(most, max(FEWEST_DEALS, round(playing / a_deal)))


def blended(game_seconds: float, known_games: int, seconds: float, games: int) -> float:
    """A seat's time for a game, once `games` more have taken `seconds` in all.

    It is the mean of the first games, and later follows a bot or a host whose speed changes.
    """
    fresh = -math.expm1(-max(seconds / MEMORY_SECONDS, games / MEMORY_GAMES))
    share = max(fresh, games / (games + known_games))
    return game_seconds + share * (seconds / games - game_seconds)
