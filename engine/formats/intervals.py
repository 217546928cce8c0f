"""An entrant's mean game score, and how far luck may have moved it."""

from collections.abc import Sequence
from fractions import Fraction
from math import lcm, sqrt

from .results import Sample

QUANTILE = 0.975


def mean_score(samples: Sequence[Sample], zeros: int) -> Fraction | None:
    """The mean of the match scores, and of `zeros` forfeited matches."""
    count = len(samples) + zeros
    parts = [(s.halves * s.weight.numerator, s.most * s.weight.denominator) for s in samples]
    unit = lcm(*(whole for _, whole in parts))
    total = sum(part * (unit // whole) for part, whole in parts)
    return Fraction(total, unit * count) if count else None


def interval(samples: Sequence[Sample], zeros: int) -> tuple[float, float]:
    """The 95% interval of `mean_score`, were the same matches played on other deals.

    The deal is the unit, since its legs share their luck. Needs at least one sample.
    """
    from scipy.special import ndtri, stdtrit  # workers never need it, and it is slow to load

    count = len(samples)
    mean = sum(float(s.weight) * s.halves / s.most for s in samples) / count
    mean = min(max(mean, 0), 1)  # with luck taken out, it can lie outside
    deals = sum(sample.deals for sample in samples)
    if all(sample.deals > 1 for sample in samples) and any(sample.scatter for sample in samples):
        variances = (float(s.weight) ** 2 * s.scatter / (s.deals * (s.deals - 1)) for s in samples)
        error = sqrt(sum(variances)) / count
        centre, margin = mean, error * float(stdtrit(deals - count, QUANTILE))
    else:
        # The deals show no luck, which does not prove that there is none. Wilson's interval
        # assumes the most there can be: that each deal is won or lost outright.
        weight = float(ndtri(QUANTILE)) ** 2 / deals
        centre = (mean + weight / 2) / (1 + weight)
        margin = sqrt(weight * mean * (1 - mean) + weight**2 / 4) / (1 + weight)
    played = count / (count + zeros)
    return max(0, centre - margin) * played, min(1, centre + margin) * played
