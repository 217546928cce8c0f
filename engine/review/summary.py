"""Sums up one bot's reviewed games: what each kind of mistake costs it, and its costliest moves."""

import math
from collections import Counter, defaultdict
from collections.abc import Iterable
from typing import Generic, NamedTuple, TypeVar

import msgspec

from engine.review.results import DIGITS, FaultCost, GameReview, Verdict

Key = TypeVar("Key")


class KindOfMistake(msgspec.Struct, frozen=True):
    kind: str
    count: int
    cost: float  # in an average game
    error: float | None  # the standard error of `cost`; None with one game


class Summary(NamedTuple, Generic[Key]):
    games: int  # a game counts once for each seat that the bot had in it
    choices: int
    score: float  # this and the next two are for an average game
    luck: float
    cost: float  # of all mistakes and faults
    kinds: list[KindOfMistake]  # costliest first
    moves: list[tuple[Key, Verdict]]  # every mistake with its game's key, costliest first


def summarise(games: Iterable[tuple[Key, GameReview, int]]) -> Summary[Key]:
    """Sum up games, each given as any key, its review and the bot's seat.

    Where a game's mistakes add up to more than a whole game, they are scaled down to that.
    """
    count, choices, score, luck = 0, 0, 0.0, 0.0
    moves: list[tuple[Key, Verdict]] = []
    times: Counter[str] = Counter()
    costs: dict[str, list[float]] = defaultdict(list)  # by kind, in each game that has it
    for key, review, seat in games:
        own = [move for move in review.moves if move.seat == seat]
        count += 1
        choices += len(own)
        score += review.chances[-1][seat]
        luck += sum(row[seat] for row in review.luck)
        moves += [(key, move) for move in own if move.kind]
        in_game: dict[str, float] = defaultdict(float)
        losses: list[Verdict | FaultCost] = [*own, *review.faults]
        for loss in losses:
            if loss.kind and loss.seat == seat:
                times[loss.kind] += 1
                in_game[loss.kind] += loss.cost
        # A game that goes round in circles can repeat one mistake hundreds of times.
        scale = 1 / max(sum(in_game.values()), 1)
        for kind, cost in in_game.items():
            costs[kind].append(scale * cost)

    kinds = [KindOfMistake(kind, times[kind], *_mean(each, count)) for kind, each in costs.items()]
    kinds.sort(key=lambda each: (-each.cost, each.kind))
    moves.sort(key=lambda each: -each[1].cost)
    totals = score, luck, sum(map(sum, costs.values()))
    score, luck, cost = (round(total / max(count, 1), DIGITS) for total in totals)
    return Summary(count, choices, score, luck, cost, kinds, moves)


def _mean(costs: list[float], games: int) -> tuple[float, float | None]:
    """The mean and its standard error, where the games that are not listed cost nothing."""
    mean = sum(costs) / games
    if games == 1:
        return round(mean, DIGITS), None
    variance = max(sum(cost**2 for cost in costs) - games * mean**2, 0) / (games - 1)
    return round(mean, DIGITS), round(math.sqrt(variance / games), DIGITS)
