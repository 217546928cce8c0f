"""Where the marks of the leaderboard's bars and the Elo chart go, in percent of their box."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import groupby
from statistics import quantiles
from typing import NamedTuple

from tournaments.ladders.models import Rating, Snapshot

LEAST_SPAN = 40  # Elo
HEADROOM = 20  # Elo, around the line of the chart
OUTLIER_SPREADS = 2.5  # interquartile ranges below the rest
LABEL_ROOM = 11  # percent of the chart's width
MOST_TICKS = 6


class Bar(NamedTuple):
    start: float
    width: float
    middle: float

    @property
    def off_scale(self) -> bool:
        return not 0 <= self.middle <= 100


@dataclass(frozen=True)
class Scale:
    low: float
    high: float

    @classmethod
    def around(cls, values: Sequence[float]) -> "Scale":
        padding = max(LEAST_SPAN - (max(values) - min(values)), 0) / 2 + 1
        return cls(min(values) - padding, max(values) + padding)

    def at(self, elo: float) -> float:
        return round(100 * (elo - self.low) / (self.high - self.low), 2)

    def bar(self, rating: Rating) -> Bar:
        start, end = (min(max(self.at(elo), 0), 100) for elo in (rating.low, rating.high))
        return Bar(start, round(end - start, 2), self.at(rating.elo))

    def ticks(self) -> list[int]:
        least = (self.high - self.low) / MOST_TICKS
        unit = 10 ** math.floor(math.log10(least))
        step = next(unit * factor for factor in (1, 2, 5, 10) if unit * factor >= least)
        return list(range(math.ceil(self.low / step) * step, math.floor(self.high) + 1, step))


def bar_scale(ratings: Sequence[Rating]) -> Scale:
    """The scale of the leaderboard's bars.

    It leaves out a rating that is imprecise or far behind, which would squeeze the others.
    """
    shown = [rating for rating in ratings if rating.ranked and rating.margin] or ratings
    if len(shown) > 4:
        lower, _, upper = quantiles((rating.elo for rating in shown), method="inclusive")
        floor = lower - OUTLIER_SPREADS * max(upper - lower, LEAST_SPAN)
        ratings = [rating for rating in ratings if rating.elo >= floor]
        shown = [rating for rating in shown if rating.elo >= floor]
    ends = [end for rating in shown for end in (rating.low, rating.high)]
    return Scale.around([*ends, *(rating.elo for rating in ratings if rating.ranked)])


class Segment(NamedTuple):
    """The part of the chart in which one version played."""

    number: int
    start: float
    labelled: bool
    line: str
    band: str


class Chart(NamedTuple):
    segments: list[Segment]
    ticks: list[tuple[int, float]]  # an Elo and its height
    first: Snapshot
    last: Snapshot


def chart(points: Sequence[Snapshot]) -> Chart | None:
    """Lay out the Elo chart.

    Points are evenly spaced. By the clock, a version's first minutes would be a mere spike.
    """
    if len(points) < 2:
        return None
    sure = [point for point in points if point.ranked] or points
    ends = [point.elo + side * point.margin for point in sure for side in (-1, 1)]
    lines = [point.elo + side * HEADROOM for point in points for side in (-1, 1)]
    scale = Scale.around([*ends, *lines])
    places = [round(100 * index / len(points), 2) for index in range(len(points) + 1)]

    segments = []
    for number, group in groupby(enumerate(points), lambda item: item[1].number):
        indices = [index for index, _ in group]
        path = [(places[index], points[index]) for index in indices]
        path.append((end := places[indices[-1] + 1], path[-1][1]))
        band = f"{_trace(path, scale, 1)} {_trace(path[::-1], scale, -1)}"
        start = path[0][0]
        labelled = end - start >= LABEL_ROOM or end == places[-1]
        segments.append(Segment(number, start, labelled, _trace(path, scale, 0), band))
    ticks = [(elo, round(100 - scale.at(elo), 2)) for elo in scale.ticks()]
    return Chart(segments, ticks, points[0], points[-1])


def _trace(path: Sequence[tuple[float, Snapshot]], scale: Scale, side: int) -> str:
    return " ".join(f"{x},{100 - scale.at(p.elo + side * p.margin):.2f}" for x, p in path)
