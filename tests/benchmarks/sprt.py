"""The error rates of the sequential test, and the deals that it needs, in simulation.

Run as `python -m tests.benchmarks.sprt [RUNS]`.
"""

import sys
from collections import Counter
from random import Random
from statistics import fmean

from engine.sprt import Verdict
from tests.engine.comparisons import compare

LEADS = (0, 10, 20, 50, 200)
ERROR_RATE = 0.05


def main(runs=1000):
    met = True
    print("batch  lead  better  worse  no difference  mean deals  interval holds the lead")
    # Judging after every deal costs 25 times as much, so it gets fewer runs.
    for batch, leads, count in ((25, LEADS, runs), (1, (0, 20), runs // 2)):
        for lead in leads:
            chance = Random(f"{batch} {lead}")
            tests = [compare(lead, batch, chance) for _ in range(count)]
            verdicts = Counter(test.verdict for test in tests)
            better, worse, same, _ = (verdicts[verdict] / count for verdict in Verdict)
            intervals = [test.difference for test in tests]
            held = fmean(interval.low <= lead <= interval.high for interval in intervals)
            deals = fmean(test.deals for test in tests)
            print(
                f"{batch:5} {lead:5} {better:7.1%} {worse:6.1%} {same:14.1%} "
                f"{deals:11.0f} {held:24.1%}",
                flush=True,
            )
            errors = 1 - same if lead == 0 else 1 - better if lead >= 20 else worse
            met &= errors <= ERROR_RATE + 2 * (ERROR_RATE * (1 - ERROR_RATE) / count) ** 0.5
    return met


if __name__ == "__main__":
    sys.exit(0 if main(*map(int, sys.argv[1:])) else "An error rate is too high.")
