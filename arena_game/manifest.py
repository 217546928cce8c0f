"""Reads and checks a game.toml. Game has the defaults, and docs/game-folders.md the meanings."""

import math
import tomllib
from collections.abc import Callable
from difflib import get_close_matches
from typing import Any

from .contract import FEWEST_SEATS, MOST_SEATS

BOUNDS = {
    "move_ms": (1, 10_000),
    "reserve_ms": (0, 600_000),
    "memory_mb": (64, 8192),
    "deals": (1, 1000),
    "move_cap": (1, 100_000),
}
ATTRIBUTES = {"seats": "table_sizes"}  # every other key sets the attribute of its own name
PARTNERS = {"partners", "teams", "cooperative"}  # keys that an author may try


def read_manifest(content: bytes) -> dict[str, Any]:
    """The attributes that it sets. Raises ValueError, whose text follows "game.toml"."""
    try:
        given = tomllib.loads(content.decode("utf-8-sig"))
    except ValueError as error:
        raise ValueError(f"is not TOML in UTF-8: {error}.") from None
    return {ATTRIBUTES.get(key, key): _read(key, value) for key, value in given.items()}


def _read(key: str, value: object) -> object:
    if key in PARTNERS:
        raise ValueError(
            f"has `{key}`, but the arena rates each seat by itself. "
            "It has no games for partners, or for seats that win or lose together."
        )
    if key not in READERS:
        near = get_close_matches(key, READERS, 1)
        advice = f"Did you mean `{near[0]}`?" if near else f"The keys are {', '.join(READERS)}."
        raise ValueError(f"has the unknown key `{key}`. {advice}")
    try:
        return READERS[key](value)
    except ValueError as error:
        raise ValueError(f"gives `{key}` as {value!r:.60}, but it must be {error}.") from None


def _text(value: object) -> str:
    if not (isinstance(value, str) and value.strip().isprintable() and value.strip()):
        raise ValueError("one line of text, in quotes")
    return value.strip()


def _is_within(value: object, least: int, most: int) -> bool:
    return type(value) is int and least <= value <= most


def _number(least: int, most: int) -> Callable[[object], object]:
    def read(value: object) -> object:
        if not _is_within(value, least, most):
            raise ValueError(f"a whole number from {least:,} to {most:,}")
        return value

    return read


def _table_sizes(value: object) -> tuple[int, ...]:
    sizes: list[Any] = value if isinstance(value, list) else [value]
    if not (sizes and all(_is_within(size, FEWEST_SEATS, MOST_SEATS) for size in sizes)):
        alone = ". The arena rates bots against rivals, so it has no games for one seat"
        raise ValueError(
            f"a number of seats from {FEWEST_SEATS} to {MOST_SEATS}, or a list such as [2, 3, 4]"
            + (alone if 1 in sizes else "")
        )
    return tuple(sorted(set(sizes)))


def _points(value: object) -> tuple[float, float]:
    match value:
        case [int() | float() as least, int() | float() as most]:
            if -math.inf < least < most < math.inf and bool not in (type(least), type(most)):
                return least, most
    raise ValueError("the least and then the most that a seat can score, such as [-13, 13]")


READERS: dict[str, Callable[[object], object]] = {
    "title": _text,
    "summary": _text,
    "seats": _table_sizes,
    "ladders": _table_sizes,
    **{key: _number(*bounds) for key, bounds in BOUNDS.items()},
    "points": _points,
    "anchor": _text,
    "openspiel": _text,
}
