"""A sequential test of whether a new bot is stronger than an old one, from paired deals.

A deal is played from both seats, so the new bot's mean score in it is 0, ¼, ½, ¾ or 1. The counts
of those five outcomes are all that the test keeps. In a game scored by points, any score from 0 to
1 is an outcome, and with luck taken out any number at all. docs/comparing.md gives the method.
"""

import math
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from enum import StrEnum

from engine.likelihood import Outcomes, interval_end, misfit
from engine.scoring import in_grains

SCORES = (0.0, 0.25, 0.5, 0.75, 1.0)
MAX_ELO = 1200.0  # stands for the infinite lead of a bot that won every game
# A lead so far beyond the one that is looked for needs no more deals. Equal bots lose this much
# log-likelihood, 3.3 standard errors, in about one test of 200.
PLAIN_MISFIT = 5.5
# The bounds start further out than Wald's, and close in as information grows. That keeps his error
# rates, and shortens the longest tests: those of a lead half as big as the one looked for.
UPPER_WIDENING, LOWER_WIDENING = 1.15, 1.2
CLOSING = 0.09
# A batch ends beyond a bound by this many of its standard deviations on average (Siegmund).
OVERSHOOT = 0.583
MOST_OVERSHOOT = 0.6
# A test tends to stop when its estimate is at an extreme. So its 95% interval allows this many
# times the misfit that a fixed number of deals would: 2.4 standard errors, and not 1.96.
STOPPING_ALLOWANCE = 1.5
STEPS = 64  # adjusted scores are rounded to these, so that a long test has few outcomes


class Verdict(StrEnum):
    BETTER = "better"
    WORSE = "worse"
    NO_DIFFERENCE = "no difference found"
    GO_ON = "go on"


@dataclass(frozen=True, slots=True)
class Difference:
    """By how many Elo the new bot leads, with a 95% interval."""

    elo: float
    low: float
    high: float


class SequentialTest:
    """Two one-sided tests side by side: equal against `elo` better, and against `elo` worse.

    Equal bots are called different with a chance of about `alpha`, and a true difference of `elo`
    is missed with a chance of about `beta`, unless `max_deals` cuts the test short. A game scored
    by points gives the `stretch` of its Elo scale (engine.rating.stretch).
    """

    def __init__(
        self,
        elo: float = 20,
        alpha: float = 0.05,
        beta: float = 0.05,
        max_deals: int = 5000,
        stretch: float | None = None,
    ) -> None:
        if not 0 < elo <= MAX_ELO:
            raise ValueError(f"The Elo difference must be above 0 and at most {MAX_ELO:.0f}.")
        if not (0 < alpha < 0.5 and 0 < beta < 0.5):
            raise ValueError("Each error rate must be above 0 and below 0.5.")
        if max_deals < 1:
            raise ValueError("The test needs at least one deal.")
        self.elo = elo
        self.max_deals = max_deals
        self._walds_bounds = self.lower, self.upper = bounds(alpha / 2, beta)
        self.stretch = stretch
        self.played: Counter[float] = Counter()  # the deals' scores as they were played
        self.outcomes: Counter[float] = Counter()  # and as they are judged, with luck taken out
        self.is_adjusted = False
        self.llr = 0.0  # the larger of the two log-likelihood ratios
        self.verdict = Verdict.GO_ON

    def add(self, scores: Iterable[float], luck: Sequence[float] | None = None) -> Verdict:
        """Take the new bot's mean score in each of some deals, and how much of each was luck.

        A verdict, once given, is final.
        """
        scores = list(map(in_grains, scores))  # so that 1 − score is exact
        if self.stretch is None and not set(scores).issubset(SCORES):
            raise ValueError("The mean score of a deal's two games is 0, 0.25, 0.5, 0.75 or 1.")
        if self.verdict is Verdict.GO_ON:
            wanted, steps = self.max_deals - self.deals, STEPS * math.ceil(self.stretch or 1)
            self.played.update(scores[:wanted])
            if luck is not None:
                self.is_adjusted = True
                rounded = (round(steps * each) / steps for each in luck)
                scores = [score - lucky for score, lucky in zip(scores, rounded, strict=True)]
            self.outcomes.update(map(in_grains, scores[:wanted]))
            self._judge(len(scores[:wanted]))
        return self.verdict

    @property
    def deals(self) -> int:
        return self.outcomes.total()

    @property
    def counts(self) -> list[int] | None:
        """How many deals had each of the five outcomes, in a game scored by ranks."""
        return None if self.stretch else [self.played[score] for score in SCORES]

    @property
    def score(self) -> float:
        """The new bot's mean score."""
        return _won(self.played) / self.deals if self.deals else 0.5

    @property
    def adjusted(self) -> float:
        """The new bot's mean score with luck taken out."""
        return _won(self.outcomes) / self.deals if self.deals else 0.5

    @property
    def can_be_resumed(self) -> bool:
        """Whether it is unfinished, or only its cap has ended it."""
        return self.verdict is Verdict.GO_ON or self.is_capped

    @property
    def is_capped(self) -> bool:
        """Whether the cap, and not the evidence, ended the test."""
        return self.verdict is Verdict.NO_DIFFERENCE and self.llr > self.lower

    @property
    def progress(self) -> float:
        """How near a verdict is, from 0 to 1. It can fall as well as rise."""
        if self.verdict is not Verdict.GO_ON:
            return 1
        bound = self.upper if self.llr > 0 else self.lower
        return max(self.llr / bound, self.deals / self.max_deals)

    @property
    def difference(self) -> Difference:
        found, stretch = difference(self.outcomes, STOPPING_ALLOWANCE), self.stretch or 1
        return Difference(stretch * found.elo, stretch * found.low, stretch * found.high)

    def _judge(self, batch: int) -> None:
        elo = self.elo / (self.stretch or 1)
        better = log_likelihood_ratio(self.outcomes, 0, elo)
        worse = log_likelihood_ratio(_mirrored(self.outcomes), 0, elo)
        self.llr = max(better, worse)
        self.lower, self.upper = self._bounds(max(-better - worse, 0), batch)
        if self.llr >= self.upper or (self.llr > 0 and _misfit(self.outcomes, 0) >= PLAIN_MISFIT):
            self.verdict = Verdict.BETTER if better > worse else Verdict.WORSE
        elif self.llr <= self.lower or self.deals >= self.max_deals:
            self.verdict = Verdict.NO_DIFFERENCE

    def _bounds(self, information: float, batch: int) -> tuple[float, float]:
        """The present bounds. `information` is the variance of a log-likelihood ratio so far."""
        overshoot = OVERSHOOT * math.sqrt(information * batch / max(self.deals, 1))
        lower, upper = self._walds_bounds
        lower, upper = lower - LOWER_WIDENING, upper + UPPER_WIDENING
        inwards = CLOSING * information + min(overshoot, MOST_OVERSHOOT)
        inwards = min(inwards, (upper - lower) / 2)  # where they meet
        return lower + inwards, upper - inwards


def bounds(alpha: float, beta: float) -> tuple[float, float]:
    """Wald's bounds: the log-likelihood ratios at which a one-sided test rejects or accepts."""
    return math.log(beta / (1 - alpha)), math.log((1 - beta) / alpha)


def log_likelihood_ratio(counts: Outcomes, elo0: float, elo1: float) -> float:
    """How much better a lead of `elo1` explains the counts than a lead of `elo0`."""
    return _misfit(counts, elo0) - _misfit(counts, elo1)


def difference(counts: Outcomes, allowance: float = 1) -> Difference:
    """The new bot's lead, with an interval of the leads that the likelihood does not reject.

    Unlike one from the sample's variance, it has a width when every deal has ended alike.
    """
    won = _won(counts)
    lost = sum(counts.values()) - won
    if won > 0 and lost > 0:
        elo = max(-MAX_ELO, min(400 * (math.log10(won) - math.log10(lost)), MAX_ELO))
    else:
        elo = MAX_ELO * ((won > 0) - (lost > 0))
    low = -_highest_lead(_mirrored(counts), -elo, allowance)
    return Difference(elo, low, _highest_lead(counts, elo, allowance))


def _won(counts: Outcomes) -> float:
    return sum(count * score for score, count in counts.items())


def _mirrored(counts: Outcomes) -> Outcomes:
    """The same deals from the old bot's side."""
    return {1 - score: count for score, count in counts.items()}


def _highest_lead(counts: Outcomes, elo: float, allowance: float) -> float:
    return interval_end(
        lambda lead: _misfit(counts, lead) / allowance, elo, MAX_ELO, precision=0.001
    )


def _misfit(counts: Outcomes, elo: float) -> float:
    return misfit(counts, 1 / (1 + 10 ** (-elo / 400)))
