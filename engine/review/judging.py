"""Judges choices on what their seats could know, which is their views and events and no more.

Among many noisy estimates the highest is too high. So where anything is hidden, one set of samples
picks the best action, and a new set measures what the chosen one cost.
"""

import random
from collections.abc import Hashable, Sequence
from typing import NamedTuple, Self

import numpy as np

from arena_game import GameError, State
from arena_game.contract import Event, View
from engine.luck.features import NOT_FINITE, Floats
from engine.review.adviser import Adviser, Choice
from engine.review.results import DIGITS, Grade, Verdict

STANDARD_ERRORS = 2.5  # by which a sampled cost must be above nothing
OPTIONS_KEPT = 3


class Decision(NamedTuple):
    """All that a seat knew when it chose, and what it chose."""

    at: int
    view: View
    events: Sequence[Event]
    legal: Sequence[str]
    action: str

    @classmethod
    def of(cls, state: State, action: str) -> Self:
        view, events = state.view(state.seat), state.events(state.seat)
        return cls(len(state.actions), view, events, state.legal_actions(), action)


def judge(adviser: Adviser, decisions: Sequence[Decision]) -> list[Verdict]:
    """The verdict on each decision. The `random` module is left as it was."""
    saved = random.getstate()
    try:
        cases = [_Case(adviser, decision) for decision in decisions]
        for case, worths in zip(cases, _worths(adviser, [c.choice for c in cases]), strict=True):
            case.pick_best(worths)
        doubted = [case for case in cases if case.needs_measuring()]
        for case, worths in zip(
            doubted, _worths(adviser, [c.pair() for c in doubted]), strict=True
        ):
            case.measure(worths)
        return [case.verdict() for case in cases]
    finally:
        random.setstate(saved)


def _worths(adviser: Adviser, choices: list[Choice]) -> list[Floats]:
    worths = adviser.worths(choices) if choices else []
    if not all(np.isfinite(each).all() for each in worths):
        raise GameError(NOT_FINITE)
    return worths


class _Case:
    """One decision on its way to a verdict. Actions are numbered, with the chosen one as 0."""

    def __init__(self, adviser: Adviser, decision: Decision) -> None:
        self._adviser, self._at = adviser, decision.at
        self._sampler = adviser.game.sampler(decision.view, decision.events)
        self._seed = repr((decision.view, decision.events)) if adviser.game.has_secrets else ""
        worlds = self._sampled(adviser.samples if adviser.game.has_secrets else 1, "pick")
        by_meaning: dict[Hashable, str] = {}
        for action in (decision.action, *decision.legal):
            by_meaning.setdefault(adviser.meaning(worlds[0], action), action)
        self.choice = Choice(worlds, list(by_meaning.values()))
        self._means: list[float] = []
        self._best, self._gap, self._error = 0, 0.0, 0.0

    def pick_best(self, worths: Floats) -> None:
        """Take the worths of `choice`. The chosen action wins a tie."""
        self._means = worths.mean(axis=0).round(DIGITS).tolist()
        self._best = self._means.index(max(self._means))
        self._gap = self._means[self._best] - self._means[0]

    def needs_measuring(self) -> bool:
        return self._adviser.game.has_secrets and self._gap >= self._adviser.least_cost / 2

    def pair(self) -> Choice:
        """The chosen action and the best one, in new samples."""
        actions = self.choice.actions
        worlds = self._sampled(2 * self._adviser.samples, "measure")
        return Choice(worlds, [actions[0], actions[self._best]])

    def measure(self, worths: Floats) -> None:
        """Take the worths of `pair`."""
        gains = worths[:, 1] - worths[:, 0]
        self._gap, self._error = float(gains.mean()), float(gains.std(ddof=1) / len(gains) ** 0.5)

    def verdict(self) -> Verdict:
        [world, *_], actions = self.choice
        gap = max(round(self._gap, DIGITS), 0.0)
        best = self._best if gap else 0
        facts = self._at, world.seat, actions[0], actions[best]
        if gap < max(self._adviser.least_cost, STANDARD_ERRORS * self._error):
            return Verdict(*facts, 0.0, self._options(best, best, gap))
        simplest = self._simplest_mend()
        kind = self._adviser.mistake(world, actions[0], actions[simplest])
        return Verdict(*facts, gap, self._options(best, simplest, gap), kind, Grade.of(gap))

    def _simplest_mend(self) -> int:
        """The best small change to the chosen action that saves half its cost, or else the best."""
        actions, means = self.choice.actions, self._means
        enough = (means[0] + means[self._best]) / 2
        changes = (
            each
            for each, action in enumerate(actions)
            if means[each] > enough and self._adviser.is_small_change(actions[0], action)
        )
        return max(changes, key=means.__getitem__, default=self._best)

    def _options(self, best: int, simplest: int, gap: float) -> list[tuple[str, float]]:
        """The chosen action's chances are made to agree with the gap, which is measured apart."""
        worths = [max(self._means) - gap, *self._means[1:]]
        ranked = sorted(range(len(worths)), key=lambda each: (each != best, -worths[each]))
        kept = [each for each in ranked if each in (*ranked[:OPTIONS_KEPT], simplest, 0)]
        actions = self.choice.actions
        return [(actions[each], round(min(max(worths[each], 0.0), 1.0), DIGITS)) for each in kept]

    def _sampled(self, count: int, purpose: str) -> list[State]:
        random.seed(purpose + self._seed)
        return [self._sampler() for _ in range(count)]
