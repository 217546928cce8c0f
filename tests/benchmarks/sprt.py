"""The deals that `arena compare` needs and its error rates, beside the method of bcf6e8d.

Run as `python -m tests.benchmarks.sprt [RUNS]`. Both methods get deals drawn from real games.
"""

import math
import sys
from statistics import fmean
from unittest.mock import patch

import numpy as np

from engine import sprt
from engine.luck.adjusting import Adjuster
from engine.referee.parallel import BATCH_DEALS
from engine.scoring import halves
from engine.sprt import SequentialTest, Verdict
from tests.benchmarks.ratings import outcomes
from tests.benchmarks.ratings.outcomes import RealDeals
from tests.benchmarks.targets import at_most

HUNGRY_PAIRS = {
    ("expert", "expert~3"): 500,
    ("expert", "hasty"): 500,
    ("stocker", "greedy"): 500,
    ("greedy", "greedy~5"): 500,
}
LEADS = (0, 10, 20, 50)
RIGHT_VERDICTS = {0: Verdict.NO_DIFFERENCE, 20: Verdict.BETTER, 50: Verdict.BETTER}
ERRORS = {0: "False alarms, in %", 20: "Missed leads, in %"}
RUNS = 2_000  # at the two leads that the error rates are promised for
SHARE_AT_OTHER_LEADS = 0.25
SHARE_OF_DEALS = 0.4
AS_RELEASED = {
    "PLAIN_MISFIT": math.inf,
    "UPPER_WIDENING": 0,
    "LOWER_WIDENING": 0,
    "CLOSING": 0,
    "OVERSHOOT": 0,
}


def compare(source, lead, run, adjuster=None):
    test, rng = SequentialTest(), np.random.default_rng([lead, run])
    while test.verdict is Verdict.GO_ON:
        finishes, controls = source.draw([lead, 0], BATCH_DEALS, rng)
        luck = None
        if adjuster:
            luck = (adjuster.add(finishes, controls).mean(axis=(1, 2)) / 2).tolist()
        test.add([(halves(*first) + halves(*second)) / 4 for first, second in finishes], luck)
    return test


@patch.object(outcomes, "SCORE_STEP", 1e-6)  # so that every deal has the true lead exactly
def both_methods(source, lead, runs):
    """The finished tests of bcf6e8d's method, with raw scores and Wald's bounds, and of ours."""
    with patch.multiple(sprt, **AS_RELEASED):
        released = [compare(source, lead, run) for run in range(runs)]
    return released, [compare(source, lead, run, Adjuster(source.betas, 2)) for run in range(runs)]


def comparisons(source, scale=1):
    """Print a row for each lead, and say which targets are met."""
    totals, verdicts = np.zeros(2), []
    print("\nlead   deals: bcf6e8d   now  share   wrong: bcf6e8d    now   interval holds the lead")
    for lead in LEADS:
        runs = max(1, round(scale * RUNS * (1 if lead in ERRORS else SHARE_AT_OTHER_LEADS)))
        methods = both_methods(source, lead, runs)
        then, now = (fmean(test.deals for test in tests) for tests in methods)
        totals += then, now
        wrong = ""
        if right := RIGHT_VERDICTS.get(lead):
            rates = [fmean(test.verdict is not right for test in tests) for tests in methods]
            wrong = f"{rates[0]:.1%} {rates[1]:6.1%}"
        if lead in ERRORS:
            by_chance = 2 * math.sqrt(sum(rate * (1 - rate) for rate in rates) / runs)
            verdicts.append((ERRORS[lead], 100 * rates[1], round(100 * (rates[0] + by_chance), 1)))
        intervals = [test.difference for test in methods[1][: round(RUNS * SHARE_AT_OTHER_LEADS)]]
        held = fmean(found.low <= lead <= found.high for found in intervals)
        print(f"{lead:4} {then:16.0f} {now:5.0f} {now / then:6.2f} {wrong:>23} {held:9.1%}")
    print("An error rate may exceed the release's by two standard errors of their difference.")
    verdicts.insert(0, ("Share of the deals", totals[1] / totals[0], SHARE_OF_DEALS))
    return [at_most(*verdict) for verdict in verdicts]


def main(runs=RUNS):
    sources = RealDeals(), RealDeals("hungry-monkey", HUNGRY_PAIRS, far={})
    met = []
    for title, source in zip(("Cheeky Monkey", "Hungry Monkey"), sources, strict=True):
        print(f"\n{title}")
        met += comparisons(source, runs / RUNS)
    return not all(met)


if __name__ == "__main__":
    sys.exit(main(*map(int, sys.argv[1:])))
