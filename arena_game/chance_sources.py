"""Where a game written with Rules gets its outcomes: a deal's seed, a record, or a sample.

A source never changes. It gives an outcome and the source that follows, so copies can share it.
"""

from collections.abc import Mapping, Sequence
from typing import Protocol

from .chance import pick
from .contract import RulesError

Weights = Mapping[str, float]


class ChanceSource(Protocol):
    def draw(self, label: str, weights: Weights) -> tuple[str, "ChanceSource"]: ...


class SeededChance:
    """The chance of a deal, as docs/records.md specifies it."""

    def __init__(self, seed: bytes, counts: Mapping[str, int]) -> None:
        self._seed = seed
        self._counts = counts  # of the outcomes so far, by label

    def draw(self, label: str, weights: Weights) -> tuple[str, ChanceSource]:
        count = self._counts.get(label, 0)
        following = SeededChance(self._seed, {**self._counts, label: count + 1})
        return pick(self._seed, f"{label} {count}", weights), following


class RecordedChance:
    def __init__(self, outcomes: Sequence[str], at: int = 0) -> None:
        self._outcomes = outcomes
        self._at = at

    def draw(self, label: str, weights: Weights) -> tuple[str, ChanceSource]:
        at = self._at
        if at == len(self._outcomes):
            raise RulesError(f"The chance runs out after {at} outcomes.")
        if (outcome := self._outcomes[at]) not in weights:
            raise RulesError(f"chance[{at}] is {outcome!r:.40}, which cannot come up there.")
        return outcome, RecordedChance(self._outcomes, at + 1)


class SampledChance:
    """Quick chance for a bot's search, from Knuth's 64-bit linear congruential generator.

    The play of `house:search` depends on it, so it must never change.
    """

    def __init__(self, number: int) -> None:
        self._number = number

    def draw(self, label: str, weights: Weights) -> tuple[str, ChanceSource]:
        number = (self._number * 6364136223846793005 + 1442695040888963407) % 2**64
        left = number / 2**64 * sum(weights.values())
        for outcome in weights:
            left -= weights[outcome]
            if left < 0:
                break
        return outcome, SampledChance(number)
