"""How long a challenge, a tournament or a final will take, in seconds.

`workers` is how many a space can count on, which need not be a whole number. Each estimate follows
the planner's rules. forecast.py has the waits for ranks.
"""

import heapq
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from engine.formats import RoundPreview
from engine.scheduling.costs import Pace, match_seconds
from engine.scheduling.forecast import FIT_SECONDS, Forecast
from engine.scheduling.needs import Board, errors_to_settle, games_until
from engine.scheduling.shares import PLAYERS, Weight, challenges_at_once


class Challenger(NamedTuple):
    """A player's challenges, oldest first. All times are in seconds."""

    waiting: Sequence[float]  # that each should take
    running: Sequence[tuple[float, float]] = ()  # that each should take, and that it has left
    used: float = 0  # lately, without those
    rests_for: float = 0  # until the pause after their last challenge is over


def challenge_seconds(own: Challenger, forecast: Forecast, workers: float, free_in: float) -> float:
    """Until the last of the waiting challenges ends. The next worker is free in `free_in`."""
    at_once = challenges_at_once(round(workers))
    ends = sorted([0.0] * at_once + [left for _, left in own.running])[-at_once:]
    rested_at = max([own.rests_for, *(seconds + left for seconds, left in own.running)])
    used = own.used + sum(seconds for seconds, _ in own.running)
    began = end = 0.0
    for seconds in own.waiting:
        ready = max(ends[0], began, free_in)
        claims = (ready, Weight.REFINING), (max(ready, rested_at), Weight.CHALLENGE)
        turn = min(
            forecast.turn_at(at, PLAYERS.faded(used, at - began), weight) for at, weight in claims
        )
        used = PLAYERS.faded(used, turn - began) + seconds
        began, end = turn, turn + seconds
        heapq.heapreplace(ends, end)
        rested_at = max(rested_at, end + seconds)
    return end


class Round(NamedTuple):
    """What is left of a tournament's round, in seconds."""

    matches: int
    total: float
    longest: float

    @classmethod
    def of(cls, seconds: Sequence[float]) -> "Round":
        return cls(len(seconds), sum(seconds), max(seconds, default=0))

    @classmethod
    def ahead(cls, preview: RoundPreview, paces: Sequence[Pace], deals: int) -> "Round":
        """A round that is not paired yet, between some of the entrants with these paces."""
        sizes = [size for size, count in preview.matches.items() for _ in range(count)]
        if not sizes:
            return cls.of([])
        typical = Pace.mean(paces)
        usual = cls.of([match_seconds([typical] * size, deals) for size in sizes])
        # The slowest of that many seats, were they drawn by lot.
        slowest = sorted(paces, key=lambda pace: -pace.game)[len(paces) // (sum(sizes) + 1)]
        longest = match_seconds([slowest, *[typical] * (max(sizes) - 1)], deals)
        return usual._replace(longest=max(usual.longest, longest))


def tournament_seconds(rounds: Iterable[Round], workers: float) -> float:
    """Each round waits for the last match of the one before, while some workers have no match."""
    seconds = 0.0
    for matches, total, longest in rounds:
        if matches:
            tail = total / matches * max(1 - 1 / workers, 0) / 2
            seconds += max(total / workers + tail * (matches > workers), longest)
    return seconds


def final_seconds(board: Board, games_left: int, workers: float, *, has_begun: bool) -> float:
    """Until a final has used its games, or the order of its whole `board` is sure.

    If it has not begun, the standings are those that it will replace.
    """
    finalists, seats = board.standings, board.table_size
    if len(finalists) < 2:
        return FIT_SECONDS
    noise = min(board.noise(), board.even_noise())
    errors = errors_to_settle(finalists)
    games = [games_until(noise / errors[each] ** 2, each.games * has_begun) for each in finalists]
    paces = [each.pace for each in finalists]
    # A table is led by one that still needs games, and any other may be its rival.
    table = [Pace.mean(paces, games), *[Pace.mean(paces)] * (seats - 1)]
    played = min(games_left, sum(games) / seats)
    return played * board.game_seconds(table) / workers + FIT_SECONDS
