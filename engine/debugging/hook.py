"""Runs as `sitecustomize` in a Python bot's process, and so before the bot's own code.

It gives standard input to pdb, and gives the bot the file `input` that lies beside it. ARENA_STOP
says how to stop at that file's last line. If it is empty, every breakpoint stops.
"""

import atexit
import bdb
import io
import os
import pdb
import sys
from pathlib import Path
from traceback import print_exception, walk_stack
from types import FrameType, TracebackType
from typing import Any


class Session(io.RawIOBase):
    """The bot's input. It gives a line at a time, and so knows which the bot is working on."""

    def __init__(self, file: Path, stop: str) -> None:
        self._lines = file.read_bytes().splitlines(keepends=True)[::-1]
        self._rest = b""  # of the line that is being read
        self._stop = stop
        self._is_too_early = self._has_stopped = False
        self._folder = Path.cwd().resolve()
        self._terminal = os.fdopen(os.dup(0)), os.fdopen(os.dup(1), "w", buffering=1)
        os.dup2(os.open(file, os.O_RDONLY), 0)  # for a bot that does not read through sys.stdin

    def readable(self) -> bool:
        return True

    def fileno(self) -> int:
        return 0

    def readinto(self, buffer: Any) -> int:
        if not self._rest and self._lines:
            self._rest = self._lines.pop()
            self._is_too_early = bool(self._stop and self._lines)
            if self._stop == "at once" and not self._lines:
                self._stop_at_next_own_line()
        given, self._rest = self._rest[: len(buffer)], self._rest[len(buffer) :]
        buffer[: len(given)] = given
        return len(given)

    def set_trace(self, **_: object) -> None:
        if not self._is_too_early:
            self._debugger().set_trace(sys._getframe(1))

    def excepthook(
        self, kind: type[BaseException], error: BaseException, trace: TracebackType | None
    ) -> None:
        sys.settrace(None)
        if not isinstance(error, bdb.BdbQuit):
            print_exception(kind, error, trace)
            if trace:
                debugger = self._debugger()
                debugger.reset()
                debugger.interaction(None, trace)

    def say_if_it_never_stopped(self) -> None:
        if not self._has_stopped:
            where = "at that move" if self._stop else "in this game. Choose a move with --move"
            print(f"The bot reached no breakpoint() {where}.", file=sys.stderr)

    def _debugger(self) -> pdb.Pdb:
        self._has_stopped = True
        return pdb.Pdb(stdin=self._terminal[0], stdout=self._terminal[1])

    def _stop_at_next_own_line(self) -> None:
        def trace(frame: FrameType, event: str, argument: object) -> Any:
            if not self._is_own(frame):
                return None
            if event != "line":
                return trace
            debugger = self._debugger()
            debugger.set_trace(frame)
            return debugger.trace_dispatch(frame, event, argument)

        for frame, _ in walk_stack(sys._getframe()):
            if self._is_own(frame):
                frame.f_trace = trace
        sys.settrace(trace)

    def _is_own(self, frame: FrameType) -> bool:
        file = Path(frame.f_code.co_filename)
        return file.is_absolute() and file.resolve().is_relative_to(self._folder)


if __name__ == "sitecustomize":
    session = Session(Path(__file__).with_name("input"), os.environ["ARENA_STOP"])
    sys.stdin = io.TextIOWrapper(io.BufferedReader(session), encoding="utf-8")
    pdb.set_trace, sys.excepthook = session.set_trace, session.excepthook
    atexit.register(session.say_if_it_never_stopped)
