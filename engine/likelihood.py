"""How well a true mean score explains some deals' scores, whatever their spread or skew.

This is empirical likelihood. It allows for scores of 0 and 1 that have not come up yet, so a short
run of wins proves little. Both sequential tests use it: engine/sprt.py and engine/banding.py.
"""

import math
from collections.abc import Callable, Mapping

LOG_LIKELIHOOD_DROP_95 = 1.959964**2 / 2

Outcomes = Mapping[float, int]  # how many deals had each score


def misfit(counts: Outcomes, mean: float) -> float:
    """The log-likelihood that is lost by holding the outcomes' chances to a mean between 0 and 1.

    The likeliest such chances are the observed shares, each divided by 1 + tilt × (score − mean),
    for the tilt that makes the loss greatest. Newton's method finds it, kept within a bracket.
    """
    gaps = [(n, score - mean) for score, n in sorted(counts.items()) if n and score != mean]
    low, tilt, high = -1 / (max([1, *counts]) - mean), 0.0, 1 / (mean - min([0, *counts]))
    while gaps and high - low > 1e-9:
        slope = curvature = 0.0
        for n, gap in gaps:
            pull = gap / (1 + tilt * gap)
            slope += n * pull
            curvature += n * pull * pull
        if slope * slope / curvature < 1e-12:  # twice what another step would gain
            break
        low, high = (tilt, high) if slope > 0 else (low, tilt)
        tilt += slope / curvature
        if not low < tilt < high:
            tilt = (low + high) / 2
    return sum(n * math.log1p(tilt * gap) for n, gap in gaps)


def interval_end(
    misfit_at: Callable[[float], float], plausible: float, rejected: float, precision: float
) -> float:
    """Where a 95% interval ends, on the way from a `plausible` value to a `rejected` one."""
    while abs(rejected - plausible) > precision:
        middle = (plausible + rejected) / 2
        if misfit_at(middle) < LOG_LIKELIHOOD_DROP_95:
            plausible = middle
        else:
            rejected = middle
    return rejected
