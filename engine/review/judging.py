"""Judges choices on what their seats could know, which is their views and events and no more.

Among many noisy estimates the highest is too high. So where cards are hidden, one set of samples
picks the best action, and a new set measures what the chosen one cost.
"""

import random
from collections.abc import Hashable, Sequence
from typing import NamedTuple, Self

import numpy as np

from arena_game import GameError, State
from arena_game.contract import Event, Sampler, View
from engine.luck.features import NOT_FINITE, Floats
from engine.review.adviser import Adviser, Choice
from engine.review.results import DIGITS, Grade, Verdict

STANDARD_ERRORS = 2  # by which a sampled cost must be above nothing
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


class _Case(NamedTuple):
    decision: Decision
    sampler: Sampler
    choice: Choice  # its first action is the chosen one


def judge(adviser: Adviser, decisions: Sequence[Decision]) -> list[Verdict]:
    """The verdict on each decision. The `random` module is left as it was."""
    saved = random.getstate()
    try:
        cases = [_case_of(adviser, decision) for decision in decisions]
        means = [each.mean(axis=0) for each in _worths(adviser, [case.choice for case in cases])]
        bests = [int(each.round(DIGITS).argmax()) for each in means]  # the chosen one wins a tie
        gaps = [each[best] - each[0] for each, best in zip(means, bests, strict=True)]
        errors = [0.0] * len(cases)
        if adviser.game.has_secrets:
            doubted = [number for number, gap in enumerate(gaps) if gap >= adviser.least_cost / 2]
            retrials = [_retrial(adviser, cases[number], bests[number]) for number in doubted]
            for number, worths in zip(doubted, _worths(adviser, retrials), strict=True):
                gains = worths[:, 1] - worths[:, 0]
                gaps[number], errors[number] = gains.mean(), gains.std(ddof=1) / len(gains) ** 0.5
    finally:
        random.setstate(saved)
    return [
        _verdict(adviser, *each) for each in zip(cases, means, bests, gaps, errors, strict=True)
    ]


def _case_of(adviser: Adviser, decision: Decision) -> _Case:
    sampler = adviser.game.sampler(decision.view, decision.events)
    count = adviser.samples if adviser.game.has_secrets else 1
    worlds = _sampled(sampler, count, f"choose {decision.at} {decision.legal}")
    by_meaning: dict[Hashable, str] = {}
    for action in (decision.action, *decision.legal):
        by_meaning.setdefault(adviser.meaning(worlds[0], action), action)
    return _Case(decision, sampler, Choice(worlds, list(by_meaning.values())))


def _retrial(adviser: Adviser, case: _Case, best: int) -> Choice:
    decision = case.decision
    worlds = _sampled(case.sampler, 2 * adviser.samples, f"measure {decision.at} {decision.legal}")
    return Choice(worlds, [decision.action, case.choice.actions[best]])


def _sampled(sampler: Sampler, count: int, seed: str) -> list[State]:
    random.seed(seed)
    return [sampler() for _ in range(count)]


def _worths(adviser: Adviser, choices: list[Choice]) -> list[Floats]:
    worths = adviser.worths(choices) if choices else []
    if not all(np.isfinite(each).all() for each in worths):
        raise GameError(NOT_FINITE)
    return worths


def _verdict(
    adviser: Adviser, case: _Case, means: Floats, best: int, gap: float, error: float
) -> Verdict:
    (worlds, actions), decision = case.choice, case.decision
    best = best if gap > 0 else 0
    # The options agree with the cost, which may come from other samples than the means.
    worths = means.copy()
    worths[[0, best]] = means.max() - max(gap, 0), means.max()
    ranked = sorted(range(len(actions)), key=lambda each: (each != best, -worths[each]))
    kept = [each for place, each in enumerate(ranked) if place < OPTIONS_KEPT or each == 0]
    options = [(actions[each], round(max(float(worths[each]), 0), DIGITS)) for each in kept]
    facts = decision.at, worlds[0].seat, decision.action, actions[best]
    if gap < max(adviser.least_cost, STANDARD_ERRORS * error):
        return Verdict(*facts, 0.0, options)
    cost, kind = round(float(gap), DIGITS), adviser.mistake(worlds[0], actions[0], actions[best])
    return Verdict(*facts, cost, options, kind, Grade.of(cost))
