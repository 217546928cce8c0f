"""Keeps what a game's own code prints out of a command's answer, which a program may be reading."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager, redirect_stdout
from traceback import walk_stack
from typing import TextIO


@contextmanager
def diverting_game_output() -> Iterator[None]:
    """Send to standard error whatever is written to standard output from a game's folder."""
    with redirect_stdout(_Output(sys.stdout)):
        yield


class _Output:
    def __init__(self, real: TextIO) -> None:
        self._real = real

    def write(self, text: str) -> int:
        modules = (frame.f_globals.get("__name__", "") for frame, _ in walk_stack(sys._getframe()))
        is_games = any(name.startswith("arena_games.") for name in modules)
        return (sys.stderr if is_games else self._real).write(text)

    def flush(self) -> None:
        self._real.flush()

    def __getattr__(self, name: str) -> object:
        return getattr(self._real, name)
