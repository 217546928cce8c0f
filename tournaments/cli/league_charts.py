"""Elo against a swept parameter, drawn in text and as SVG."""

import math
from collections.abc import Iterator, Sequence
from html import escape
from pathlib import Path
from typing import Any, NamedTuple

from engine.league.standings import Standings
from engine.programs.params import written
from engine.programs.program import Value
from engine.rating.scale import Z_95
from tournaments.cli.league_entrants import Entrants
from tournaments.cli.record_files import writing

NARROWEST_BARS, WIDEST_BARS = 20, 60  # characters
WIDTH, HEIGHT = 720, 400  # of one chart in the SVG
LEFT, RIGHT, TOP, BOTTOM = 64, 680, 48, 344  # the edges of its plot
PIXELS_A_LETTER = 8
TICKS = 6


class Point(NamedTuple):
    value: Value
    elo: float
    margin: float  # against the league's other bots, without the doubt about the anchor
    is_best: bool


class Chart(NamedTuple):
    name: str
    title: str
    points: list[Point]

    def elo_range(self) -> tuple[float, float]:
        low = min(point.elo - point.margin for point in self.points)
        return low, max(low + 1, *(point.elo + point.margin for point in self.points))


def charts_of(standings: Standings, entrants: Entrants) -> list[Chart]:
    """One for each sweep. In a grid, the other parameters are those of the best variant."""
    played = {bot: values for bot, values in entrants.swept.items() if bot in standings.rated}
    if not played:
        return []
    best = standings.leads(entrants.candidates).leader
    charts = []
    for sweep in entrants.sweeps:
        held = {name: value for name, value in played[best].items() if name != sweep.name}
        ratings = standings.fit.ratings
        points = [
            Point(values[sweep.name], ratings[bot].elo, Z_95 * ratings[bot].error, bot == best)
            for bot, values in played.items()
            if entrants.differ_only_in(sweep.name, (bot, best))
        ]
        if _are_numbers(points):
            points.sort()
        others = "".join(f", {name}={written(value)}" for name, value in held.items())
        charts.append(Chart(sweep.name, f"Elo by {sweep.name}{others}", points))
    return charts


def in_text(chart: Chart, width: int) -> Iterator[str]:
    """A line for each value: its Elo, and a bar for its interval."""
    labels = [written(point.value) for point in chart.points]
    indent = max(map(len, labels))
    columns = min(max(width - indent - 20, NARROWEST_BARS), WIDEST_BARS)
    low, high = chart.elo_range()
    yield f"{chart.title}, with 95% intervals"
    for label, (_, elo, margin, is_best) in zip(labels, chart.points, strict=True):
        start, middle, end = (
            round(_scaled(each, low, high, 0, columns - 1))
            for each in (elo - margin, elo, elo + margin)
        )
        bar = " " * start + "-" * (middle - start) + "o" + "-" * (end - middle)
        yield f"  {label:>{indent}} {elo:5.0f} |{bar}{' best' * is_best}"


def write_svg(file: Path, charts: Sequence[Chart]) -> None:
    height = HEIGHT * len(charts)
    parts = [
        f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {WIDTH} {height}" width="{WIDTH}" '
        f'height="{height}" font-family="sans-serif" font-size="13" text-anchor="middle">',
        '<rect width="100%" height="100%" fill="white"/>',
    ]
    for index, chart in enumerate(charts):
        parts += [f'<g transform="translate(0 {HEIGHT * index})">', *_in_svg(chart), "</g>"]
    with writing(file):
        file.write_text("\n".join([*parts, "</svg>\n"]), encoding="utf-8")


def _in_svg(chart: Chart) -> Iterator[str]:
    low, high = chart.elo_range()
    step = _round_step((high - low) / TICKS)
    ticks = range(math.floor(low / step) * step, (math.ceil(high / step) + 1) * step, step)
    xs = _across(chart.points)

    def y_of(elo: float) -> float:
        return round(_scaled(elo, ticks[0], ticks[-1], BOTTOM, TOP), 1)

    yield _text(WIDTH / 2, TOP / 2, f"{chart.title}, with 95% intervals", 'font-weight="bold"')
    yield _text(WIDTH / 2, BOTTOM + 44, chart.name)
    for tick in ticks:
        yield f'<path d="M{LEFT} {y_of(tick)}H{RIGHT}" stroke="#ddd"/>'
        yield _text(LEFT - 8, y_of(tick) + 4, str(tick), 'text-anchor="end"')
    if _are_numbers(chart.points):
        line = " ".join(f"{x},{y_of(each.elo)}" for x, each in zip(xs, chart.points, strict=True))
        yield f'<polyline points="{line}" fill="none" stroke="#9db8d2"/>'
    labelled_to = 0.0
    for x, (value, elo, margin, is_best) in zip(xs, chart.points, strict=True):
        label, colour = written(value), "#c2410c" if is_best else "#1d5c96"
        yield f'<path d="M{x} {y_of(elo - margin)}V{y_of(elo + margin)}" stroke="{colour}"/>'
        yield f'<circle cx="{x}" cy="{y_of(elo)}" r="4" fill="{colour}">'
        yield f"<title>{escape(label)}: {elo:.0f} ± {margin:.0f}</title></circle>"
        if is_best:
            yield _text(x, y_of(elo + margin) - 6, f"best: {label}", f'fill="{colour}"')
        if x - (reach := PIXELS_A_LETTER * (len(label) + 1) / 2) >= labelled_to:
            labelled_to = x + reach
            yield _text(x, BOTTOM + 20, label)


def _across(points: Sequence[Point]) -> list[float]:
    """Where each point goes from left to right: numbers to scale, and other values evenly."""
    places: list[Any] = [point.value for point in points]
    if not _are_numbers(points):
        places = list(range(len(points)))
    return [
        round(_scaled(each, places[0], places[-1], LEFT + 20, RIGHT - 20), 1) for each in places
    ]


def _are_numbers(points: Sequence[Point]) -> bool:
    return all(type(point.value) in (int, float) for point in points)


def _scaled(value: float, low: float, high: float, start: float, end: float) -> float:
    return start + (end - start) * ((value - low) / (high - low) if high > low else 0.5)


def _round_step(least: float) -> int:
    """The first of 1, 2, 5, 10, 20 and so on that is large enough."""
    power: int = 10 ** max(math.floor(math.log10(least)), 0)
    return next(each * power for each in (1, 2, 5, 10) if each * power >= least)


def _text(x: float, y: float, text: str, attributes: str = "") -> str:
    return f'<text x="{x:g}" y="{y:g}" {attributes}>{escape(text)}</text>'
