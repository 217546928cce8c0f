"""Fits a game's networks: rounds of practice games, each followed by learning from them.

The seed decides every game and every step, so the number of cores changes only the time.
"""

import copy
import math
from collections.abc import Callable, Iterable, Iterator
from typing import NamedTuple

import numpy as np

from arena_game import GameError
from engine.luck.features import Features, Floats, Plan
from engine.luck.learning import Learner
from engine.luck.network import Network
from engine.luck.practice import Batch, Examples, Lesson
from engine.luck.weights import Fitted, Weights, as_stored

FEWEST_ROUNDS = 8
FEWEST_IN_A_ROUND = 200  # games
TEST_GAMES = 2000  # at two seats, at most; a larger table has more pairs in each game
RIDGE = 0.02  # pulls the styles' betas towards equal shares, as their controls are much alike

# Starts to play the batches with this network, and gives their lessons in order.
Practise = Callable[[Network | None, list[Batch]], Iterable[Lesson | None]]
Played = Iterable[tuple[Batch, Lesson | None]]


class Quality(NamedTuple):
    """By how many times a style's control divides the variance of new games in that style."""

    seats: int
    style: str
    variance_ratio: float


class Fitter:
    def __init__(self, features: Features, seed: str, scale: float) -> None:
        self._features = features
        self._seed = seed
        self._plans = [
            plan._replace(games={size: math.ceil(scale * n) for size, n in plan.games.items()})
            for plan in features.plans
        ]
        self.games = sum(sum(plan.games.values()) for plan in self._plans)
        self.qualities: list[Quality] = []

    def fit(self, practise: Practise, on_games: Callable[[float], None]) -> Weights:
        networks = []
        for plan in self._plans:
            network = as_stored(self._network(plan, practise, on_games))
            betas = {size: self._test(plan, network, size, practise) for size in plan.games}
            networks.append(Fitted(network, betas))
        return Weights(self._features.styles, networks)

    def _network(
        self, plan: Plan, practise: Practise, on_games: Callable[[float], None]
    ) -> Network:
        games = sum(plan.games.values())
        rounds = min(max(games // FEWEST_IN_A_ROUND, FEWEST_ROUNDS), plan.rounds)
        seed = int.from_bytes(self._seed.encode(errors="surrogateescape"))

        def start(number: int, network: Network | None) -> Played:
            batches: list[Batch] = []
            for players, count in plan.games.items():
                batches += self._batches(plan, players, count / rounds, number, plan.trace)
            return zip(batches, practise(copy.deepcopy(network), batches), strict=True)

        learner, played = None, start(0, None)
        for number in range(rounds):
            examples = _by_table_size(played)
            learner = learner or Learner(self._features, plan, examples, seed)
            if number + 1 < rounds:  # the other cores play the next round while this one learns
                played = start(number + 1, learner.network)
            learner.learn(examples, plan.rate * (1 - number / rounds))
            on_games(games / rounds)
        assert learner
        return learner.network

    def _batches(
        self, plan: Plan, players: int, games: float, label: object, trace: float | None
    ) -> Iterator[Batch]:
        shares = self._features.shares or [1] * len(self._features.styles)
        for style, share in enumerate(shares):
            own = games * share / sum(shares)
            parts = math.ceil(own / plan.batch)
            for part in range(parts):
                seed = f"{self._seed} {label} {players} {style} {part}"
                yield Batch(players, style, math.ceil(own / parts), seed, trace)

    def _test(self, plan: Plan, network: Network, players: int, practise: Practise) -> list[float]:
        """Note the network's quality on new games, and return the betas that suit all styles."""
        games = min(plan.games[players] / 4, TEST_GAMES / (players - 1) ** 2)
        batches = list(self._batches(plan, players, games, "test", None))
        found = _with_chance(zip(batches, practise(network, batches), strict=True))
        surprises = np.concatenate([lesson.surprises for _, lesson in found])
        luck = np.concatenate([lesson.luck for _, lesson in found])
        styles = np.concatenate([[batch.style] * len(lesson.luck) for batch, lesson in found])
        for number, style in enumerate(self._features.styles):
            raw, own = surprises[styles == number], luck[styles == number, number]
            ratio = (np.sum(raw**2) + 1e-9) / (np.sum((raw - own) ** 2) + 1e-9)
            self.qualities.append(Quality(players, style, round(float(ratio), 2)))
        return _betas(luck, surprises)


def _betas(luck: Floats, surprises: Floats) -> list[float]:
    styles = luck.shape[1]
    pull = (RIDGE * np.sum(luck**2) / styles + 1e-9) * (np.eye(styles) - 1 / styles)
    betas = np.linalg.lstsq(luck.T @ luck + pull, luck.T @ surprises)[0]
    return [round(float(beta), 3) for beta in betas]


def _with_chance(played: Played) -> list[tuple[Batch, Lesson]]:
    if found := [(batch, lesson) for batch, lesson in played if lesson]:
        return found
    raise GameError("The practice games had no chance event, so there is no luck to measure.")


def _by_table_size(played: Played) -> dict[int, Examples]:
    parts: dict[int, list[Examples]] = {}
    for batch, lesson in _with_chance(played):
        parts.setdefault(batch.players, []).append(lesson.examples)
    return {
        size: Examples(*map(np.concatenate, zip(*examples, strict=True)))
        for size, examples in parts.items()
    }
