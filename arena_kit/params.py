"""The bot's parameters, which come in the referee's `start` message."""

import json
import os
import stat
import sys
from collections.abc import Mapping
from contextlib import suppress
from io import BufferedReader
from typing import Any, TypeVar, cast

from .turn import Turn

T = TypeVar("T")

_given: Mapping[str, Any] | None = None
_asked_too_early: set[str] = set()


def param(name: str, default: T) -> T:
    """The parameter of this name, as in `mybot,risk=0.3` or bot.toml, or else the default."""
    params = Turn.current.params if Turn.current else None
    if params is None:
        params = _own(name)
    value: T = params.get(name, default)
    if isinstance(value, str) and isinstance(default, int | float):
        raise TypeError(
            f"The parameter {name} is the text {value!r}, but should be like {default}."
        )
    return value


def receive(start: Mapping[str, Any]) -> None:
    """Take the parameters from a `start` message."""
    global _given
    _given = start.get("params", {})
    if missed := _asked_too_early.intersection(_given or ()):
        raise RuntimeError(
            f"param({min(missed)!r}) was called before the parameters could be read. "
            "Give the input as a file, with <, or call param inside your function."
        )


def _own(name: str) -> Mapping[str, Any]:
    """The bot's own parameters. At the top of its file, that means looking ahead of `run`."""
    if _given is None and (start := _coming_start()):
        receive(start)
    if _given is None:
        _asked_too_early.add(name)
    return _given or {}


def _coming_start() -> Mapping[str, Any] | None:
    """The first message, which stays in the input. Parameters are short, so one read has it all.

    Only a referee or a file is sure to give a message. Any other input may wait for ever.
    """
    with suppress(AttributeError, OSError, ValueError):  # a test runner's input is not a file
        if "ARENA_REFEREE" in os.environ or stat.S_ISREG(os.fstat(sys.stdin.fileno()).st_mode):
            ahead = cast(BufferedReader, sys.stdin.buffer).peek()
            message = json.loads(ahead.partition(b"\n")[0].decode())
            return message if message.get("type") == "start" else None
    return None
