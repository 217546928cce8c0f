"""What a match costs in worker time, and how many deals a ladder gives it."""

import math
from collections.abc import Sequence
from typing import NamedTuple

STORING_SECONDS = 0.05  # to claim a match and store its result
MATCH_SECONDS = 15.0
FIRST_MATCH_SECONDS = 6.0
FEWEST_DEALS = 2  # one deal shows nothing of how much the scores vary
PLAY_PER_START = 4  # a match plays for at least this many times as long as its bots take to start
MEMORY_SECONDS = 60.0  # of a bot's play, by which its pace so far has lost most of its weight
MEMORY_GAMES = 200  # or this many games, if they are quicker


class Pace(NamedTuple):
    """The worker time that one seat takes, in seconds."""

    start: float  # for each new process, of which a match has one in each leg
    game: float


INSTANT = Pace(start=0.03, game=0.003)  # a Python bot that answers at once


def match_seconds(paces: Sequence[Pace], deals: float) -> float:
    """How long a match between these seats takes."""
    return STORING_SECONDS + len(paces) * sum(pace.start + deals * pace.game for pace in paces)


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
