"""Sweeps: the values of a parameter that a league tries, as `risk=0.1:0.5:0.05` or `style=a,b`."""

import math
import re
from collections.abc import Sequence
from decimal import Decimal
from itertools import product
from typing import NamedTuple

from engine.programs import ProgramError
from engine.programs.params import as_json, checked, items_of, read_value
from engine.programs.program import Params, Value, quoted

MOST_BOTS = 150  # up to which the fit needs no scipy, which the authors' tools lack
USUAL_STEPS = 10
MOST_WHOLE_STEPS = 20
DECIMAL = r" *([+-]?(?:[0-9]{0,30}\.)?[0-9]{1,30}(?:[eE][+-]?[0-9]{1,2})?) *"
RANGE = re.compile(rf"{DECIMAL}:{DECIMAL}(?::{DECIMAL})?")
HOW = "Write a range, as in risk=0.1:0.5:0.05, or the values, as in style=bold,calm."


class Sweep(NamedTuple):
    name: str
    values: list[Value]


def read_sweep(text: str) -> Sweep:
    """Read NAME=FROM:TO, NAME=FROM:TO:STEP or NAME=A,B,C, or raise ProgramError."""
    name, _, typed = map(str.strip, text.partition("="))
    items = items_of(typed)
    if found := RANGE.fullmatch(typed):
        values = _range(*found.groups())
    elif len(items) < 2 or any(":" in item and not item.startswith('"') for item in items):
        raise ProgramError(f"{quoted(text)} is not a sweep. {HOW}")
    else:
        values = [read_value(name, item) for item in items]
    for value in values:
        checked({name: value})
    if len(set(map(as_json, values))) < len(values):
        raise ProgramError(f"{quoted(text)} has a value twice.")
    return Sweep(name, values)


def combinations_of(sweeps: Sequence[Sweep]) -> list[Params]:
    """Each value of each sweep with each of the others'. Raises ProgramError."""
    names = [sweep.name for sweep in sweeps]
    for name in names:
        if names.count(name) > 1:
            raise ProgramError(f"The parameter {quoted(name)} is swept twice.")
    _require_few(math.prod(len(sweep.values) for sweep in sweeps))
    rows = product(*(sweep.values for sweep in sweeps))
    return [dict(zip(names, values, strict=True)) for values in rows]


def _range(*typed: str | None) -> list[Value]:
    """Both ends are included. Decimals keep 0.1 + 0.2 at 0.3, so that another sweep finds it."""
    start, stop, *given = (Decimal(each) for each in typed if each)
    is_whole = all(each.lstrip("+-").isdigit() for each in typed if each)
    span = abs(stop - start)
    usual = Decimal(math.ceil(span / MOST_WHOLE_STEPS)) if is_whole else span / USUAL_STEPS
    step = abs(given[0]) if given else usual
    if not 0 < step <= span:
        raise ProgramError("A range needs two different ends, and a step that fits between them.")
    count = int(span / step) + 1
    _require_few(count)
    values = (start + index * step.copy_sign(stop - start) for index in range(count))
    return [int(value) if is_whole else float(value) for value in values]


def _require_few(variants: int) -> None:
    if variants > MOST_BOTS:
        raise ProgramError(
            f"That makes {variants:,} variants, and a league takes {MOST_BOTS} bots. Use larger "
            "steps, and then sweep again around the best."
        )
