"""The deals that `arena compare` needs and its error rates, beside the method of bcf6e8d.

Run as `python -m tests.benchmarks.sprt [RUNS]`. Both methods get deals drawn from real games.
"""

import sys
from statistics import fmean
from unittest.mock import patch

import numpy as np

from engine import sprt
from engine.luck.adjusting import Adjuster
from engine.referee.parallel import BATCH_DEALS
from engine.scoring import game_scores
from engine.sprt import SequentialTest, Verdict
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
RUNS = 400
SHARE_OF_DEALS = 0.4
ERROR_RATE = 0.05
DEALS_A_DRAW = 5  # each draw rounds the true score up or down, which must even out in a batch


def compare(source, lead, run, adjuster=None):
    test, rng = SequentialTest(), np.random.default_rng([lead, run])
    while test.verdict is Verdict.GO_ON:
        drawn = [
            source.draw([lead, 0], DEALS_A_DRAW, rng) for _ in range(BATCH_DEALS // DEALS_A_DRAW)
        ]
        finishes, luck = [deal for part in drawn for deal in part.finishes], None
        if adjuster:
            taken = adjuster.add(finishes, np.concatenate([part.controls for part in drawn]))
            luck = (taken.mean(axis=(1, 2)) / 2).tolist()
        test.add([fmean(game_scores(leg)[0] for leg in deal) for deal in finishes], luck)
    return test


def both_methods(source, lead, runs):
    """The finished tests of bcf6e8d's method, with raw scores and Wald's bounds, and of ours."""
    with patch.multiple(sprt, PLAIN_MISFIT=float("inf"), WIDENING=0, CLOSING=0, OVERSHOOT=0):
        released = [compare(source, lead, run) for run in range(runs)]
    return released, [compare(source, lead, run, Adjuster(source.betas, 2)) for run in range(runs)]


def comparisons(source, scale=1):
    """Print a row for each lead, and say which targets are met."""
    runs, totals, errors = max(1, round(scale * RUNS)), np.zeros(2), []
    print("\nlead   deals: bcf6e8d   now  share   wrong: bcf6e8d    now   interval holds the lead")
    for lead in LEADS:
        methods = both_methods(source, lead, runs)
        then, now = (fmean(test.deals for test in tests) for tests in methods)
        totals += then, now
        wrong = ""
        if right := RIGHT_VERDICTS.get(lead):
            rates = [fmean(test.verdict is not right for test in tests) for tests in methods]
            wrong = f"{rates[0]:.1%} {rates[1]:6.1%}"
            errors.append(rates[1])
        intervals = [test.difference for test in methods[1]]
        held = fmean(found.low <= lead <= found.high for found in intervals)
        print(f"{lead:4} {then:16.0f} {now:5.0f} {now / then:6.2f} {wrong:>23} {held:9.1%}")
    by_chance = 2 * (ERROR_RATE * (1 - ERROR_RATE) / runs) ** 0.5
    return [
        at_most("Share of the deals", totals[1] / totals[0], SHARE_OF_DEALS),
        at_most("Highest error rate", max(errors), round(ERROR_RATE + by_chance, 3)),
    ]


def main(runs=RUNS):
    sources = RealDeals(), RealDeals("hungry-monkey", HUNGRY_PAIRS, far={})
    met = []
    for title, source in zip(("Cheeky Monkey", "Hungry Monkey"), sources, strict=True):
        print(f"\n{title}")
        met += comparisons(source, runs / RUNS)
    return not all(met)


if __name__ == "__main__":
    sys.exit(main(*map(int, sys.argv[1:])))
