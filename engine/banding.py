"""A sequential test of which band a bot reaches, from its scores in paired deals against rivals.

Each band is one test: a true score of `MARGIN` above the band's least score, against one as far
below it. A test looks only at fixed numbers of deals, and its first verdict stands. So the result
depends on the scores alone, however they were cut into matches. docs/bands.md gives the method.

`arena verify` judges old downloads with this code, so a change to a figure needs a new format.
"""

import math
from collections import Counter
from collections.abc import Hashable, Mapping, Sequence
from dataclasses import dataclass
from enum import StrEnum
from functools import partial
from itertools import accumulate, pairwise
from statistics import fmean
from typing import Generic, TypeVar

from engine.likelihood import interval_end, misfit

MARGIN = 0.03  # a bot this far from every least score gets the wrong band at most ...
WRONG_BANDS = 0.01  # ... this often
# The numbers of deals at which a test looks. A match must be long enough for its luck to be taken
# out, which begins after a few deals, and short enough not to hold a worker for long.
LOOKS = (16, 32, 50, 72, 100, 135, 180, 240, 320, 420, 550, 720, 950, 1250, *range(1600, 3201, 400))
# The bounds close in by this much for each unit of information, which shortens the longest tests.
CLOSING = 0.1
# The cap is at this much information for each unit of log(1 / error rate). A bot that is `MARGIN`
# below seldom gets that far, so the benefit of the doubt adds little to its errors.
CAP = 8.0
PLAIN = 1.0  # a score that misfits by this much more than log(1 / error rate) is ruled out at once
STEPS = 64  # scores are rounded to these, so that a long test has few outcomes
EDGE = 0.001  # a true score is taken to be at least this far from 0 and from 1

Rival = TypeVar("Rival", bound=Hashable)


class Verdict(StrEnum):
    ABOVE = "above"
    BELOW = "below"
    CAPPED = "capped"  # too close to tell, so the bot has the benefit of the doubt
    OPEN = "open"


@dataclass(frozen=True, slots=True)
class Threshold(Generic[Rival]):
    """What a band asks for: the least mean score, from 0 to 1, against a rival."""

    rival: Rival
    score: float


@dataclass(frozen=True, slots=True)
class Finding:
    """One band's verdict, and the scores that it rests on."""

    verdict: Verdict
    scores: Sequence[float]

    @property
    def is_reached(self) -> bool:
        return self.verdict in (Verdict.ABOVE, Verdict.CAPPED)

    @property
    def deals(self) -> int:
        return len(self.scores)

    @property
    def score(self) -> float:
        """The mean score, kept from 0 to 1."""
        return min(max(fmean(self.scores), 0), 1) if self.scores else 0.5

    @property
    def low(self) -> float:
        """The lower end of a 95% interval of the true score."""
        return self._interval_end(0)

    @property
    def high(self) -> float:
        return self._interval_end(1)

    def _interval_end(self, extreme: float) -> float:
        misfit_at = partial(misfit, Counter(_rounded(self.scores)))
        return interval_end(misfit_at, self.score, extreme, precision=1e-4)


@dataclass(frozen=True, slots=True)
class Assessment(Generic[Rival]):
    findings: tuple[Finding, ...]  # one for each band; those below `band` may stay open
    band: int | None  # the index of the highest band that has been reached so far
    more: dict[Rival, int]  # how many deals to play next against each rival

    @property
    def is_final(self) -> bool:
        return not self.more

    @property
    def is_flagged(self) -> bool:
        """Whether the band was given by the benefit of the doubt."""
        return self.band is not None and self.findings[self.band].verdict is Verdict.CAPPED


def assess(
    thresholds: Sequence[Threshold[Rival]], scores: Mapping[Rival, Sequence[float]]
) -> Assessment[Rival]:
    """The highest band that a bot has reached, and what it must still play.

    `thresholds` are lowest first. `scores` has the bot's mean adjusted score in each deal against
    each rival, in the order of play. Every rival is played at least once.
    """
    error_rate = error_rate_of_each(thresholds)
    findings = tuple(
        judge(scores.get(each.rival, ()), each.score, error_rate) for each in thresholds
    )
    band = max((at for at, each in enumerate(findings) if each.is_reached), default=None)
    more = {}
    for at, (threshold, finding) in enumerate(zip(thresholds, findings, strict=True)):
        matters = band is None or at > band or finding.deals < LOOKS[0]
        if finding.verdict is Verdict.OPEN and matters:
            more[threshold.rival] = min(n for n in LOOKS if n > finding.deals) - finding.deals
    return Assessment(findings, band, more)


def error_rate_of_each(thresholds: Sequence[Threshold[Rival]]) -> float:
    """Each test's share of `WRONG_BANDS`.

    A bot can miss its own band, or be given the next one up against any of the rivals. A lone band
    gets half too, since the bounds keep to their error rate only roughly.
    """
    rivals = {each.rival for each in thresholds}
    return WRONG_BANDS / max(min(len(thresholds), len(rivals) + 1), 2)


def judge(scores: Sequence[float], least: float, error_rate: float) -> Finding:
    """Whether the true mean of these scores is above or below `least`."""
    counts: Counter[float] = Counter()
    for start, end in pairwise((0, *LOOKS)):
        if end > len(scores):
            break
        counts.update(_rounded(scores[start:end]))
        verdict = _look(counts, least, math.log(1 / error_rate))
        if verdict is not Verdict.OPEN:
            return Finding(verdict, scores[:end])
    return Finding(Verdict.OPEN, scores)


def _look(counts: Counter[float], least: float, evidence: float) -> Verdict:
    """The verdict on these deals. `evidence` is the log-likelihood ratio that Wald would need."""
    if least <= 0:
        return Verdict.ABOVE
    below, above = max(least - MARGIN, EDGE), min(least + MARGIN, 1 - EDGE)
    if_below, if_above = misfit(counts, below), misfit(counts, above)
    ratio = if_below - if_above
    # The variance of that ratio, from the likelihood's curve. The scores' own variance would be
    # far too small while every deal has ended alike.
    information = 4 * (if_below + if_above - 2 * misfit(counts, (below + above) / 2))
    bound = evidence / (1 - 2 * CLOSING) - CLOSING * min(information, CAP * evidence)
    if abs(ratio) >= bound or max(if_below, if_above) >= evidence + PLAIN:
        return Verdict.ABOVE if ratio > 0 else Verdict.BELOW
    if information >= CAP * evidence or counts.total() >= LOOKS[-1]:
        return Verdict.CAPPED
    return Verdict.OPEN


def _rounded(scores: Sequence[float]) -> list[float]:
    """The scores in whole `STEPS`. Their running sum is what is rounded, so the mean is kept."""
    sums = [round(total * STEPS) for total in accumulate(scores, initial=0)]
    return [(after - before) / STEPS for before, after in pairwise(sums)]
