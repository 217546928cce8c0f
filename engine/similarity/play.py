"""Comparing what bots chose in the same positions."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from engine.similarity.closest import closest_pairs
from engine.similarity.positions import MOST_RUNS, NO_ANSWER

FEWEST_ANSWERS = 30
LEAST_STEADINESS = 0.15  # from 0 for a bot that draws lots, to 1 for one that never does
LEAST_EVIDENCE = 10  # choices that no other bot makes: fewer cannot make two bots wholly alike


class Choices(NamedTuple):
    key: int
    people: frozenset[int]
    is_entrant: bool
    actions: Sequence[int]  # from `choices_of`


class PlayPair(NamedTuple):
    keys: tuple[int, int]
    similarity: float
    positions: int  # in which both bots are steady
    agreed: int
    unusual: int  # of those positions, where one of the two chose as most other bots do not
    unusual_agreed: int


class PlayFindings(NamedTuple):
    pairs: list[PlayPair]
    random: list[int]  # the entrants that mostly draw lots
    silent: list[int]  # those that gave too few answers


def compare_play(bots: Sequence[Choices], options: Sequence[int]) -> PlayFindings:
    """The entrants must come first. `options` is that of their Positions."""
    findings, steady = PlayFindings([], [], []), []
    counts = np.array(options, np.int64)
    for bot in bots:
        actions = np.array(bot.actions, np.int64)
        answered = (actions != NO_ANSWER) & (counts > 0)
        if answered.sum() < min(FEWEST_ANSWERS, max(np.count_nonzero(counts), 1)):
            findings.silent.extend([bot.key] * bot.is_entrant)
        elif _steadiness(actions[answered], counts[answered]) < LEAST_STEADINESS:
            findings.random.extend([bot.key] * bot.is_entrant)
        else:
            steady.append(bot._replace(actions=actions[counts > 0].tolist()))
    if entrants := sum(bot.is_entrant for bot in steady):
        field = _Field(np.array([bot.actions for bot in steady]))
        similarity = np.array([field.similarity(row) for row in range(entrants)])
        for one, other in closest_pairs(similarity, [bot.people for bot in steady]):
            keys = steady[one].key, steady[other].key
            findings.pairs.append(
                PlayPair(keys, float(similarity[one, other]), *field.counts(one, other))
            )
    return findings


def _steadiness(actions: NDArray[np.int64], options: NDArray[np.int64]) -> float:
    by_chance = np.mean((1 / options) ** (MOST_RUNS - 1))
    return float((np.mean(actions >= 0) - by_chance) / (1 - by_chance))


class _Field:
    def __init__(self, actions: NDArray[np.int64]) -> None:
        """`actions` is by bot and position."""
        self._actions, self._is_steady = actions, actions >= 0
        alike = np.array([(actions == row).sum(axis=0) for row in actions])
        # The other bots judge a pair, so neither of the two is counted.
        others = np.maximum(self._is_steady.sum(axis=0) - 2, 0)
        self._if_shared = _rarity(alike - 2, others)
        self._if_alone = _rarity(alike - 1, others)
        self._least = LEAST_EVIDENCE * max(float(_rarity(0, max(len(actions) - 2, 0))), 1)

    def similarity(self, bot: int) -> NDArray[np.float64]:
        """With each bot, the share of the two bots' rare choices that they have in common."""
        _, agreed, weights = self._weighed(bot, slice(None))
        whole = np.maximum(weights.sum(axis=1), self._least)
        return np.asarray((weights * agreed).sum(axis=1) / whole).round(3)

    def counts(self, bot: int, other: int) -> tuple[int, int, int, int]:
        both, agreed, weights = self._weighed(bot, other)
        unusual = weights > 0
        return int(both.sum()), int(agreed.sum()), int(unusual.sum()), int(unusual[agreed].sum())

    def _weighed(
        self, bot: int, others: int | slice
    ) -> tuple[NDArray[np.bool_], NDArray[np.bool_], NDArray[np.float64]]:
        both = self._is_steady[bot] & self._is_steady[others]
        agreed = both & (self._actions[bot] == self._actions[others])
        rarer = np.maximum(self._if_alone[bot], self._if_alone[others])
        return both, agreed, np.where(agreed, self._if_shared[bot], rarer) * both


def _rarity(alike: NDArray[np.int64] | int, others: NDArray[np.int64] | int) -> NDArray[np.float64]:
    """Of a choice that so many of the other bots make. It is 0 if half of them or more do."""
    share = (np.maximum(alike, 0) + 0.5) / (others + 1)
    return np.asarray(np.maximum(-np.log(2 * share), 0))
