"""The workers of a pool: one thread of this process, and other processes.

Each has a pipe. It says Ready once, and then takes one job at a time. It answers with Ended as
games end, and last with the job's result or its exception. It stops when the pipe is closed.
"""

import _thread
import multiprocessing
import os
import signal
import sys
import tempfile
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from queue import SimpleQueue
from typing import Any, NamedTuple, Protocol, TypeVar

from arena_game import GameError
from engine.sandbox import HostError, Launcher

STOP_SECONDS = 20
REPORT_SECONDS = 0.1  # quick bots would be slowed by a message for each game

Pipe = Any  # multiprocessing has one class for it on Windows, and another elsewhere
Result_co = TypeVar("Result_co", covariant=True)


class Ready:
    pass


class Ended(NamedTuple):
    games: int


class Workplace(NamedTuple):
    """What a worker gives each job."""

    launcher: Launcher
    core: int
    on_game: Callable[[], None]
    check: Callable[[], None]  # raises once the worker must stop


class Job(Protocol[Result_co]):
    """Work for one core. It and its result must be fit to pickle."""

    def run(self, place: Workplace) -> Result_co: ...


class ThreadWorker:
    """Starts at once, and needs no imports of its own."""

    def __init__(self, launcher: Launcher, core: int) -> None:
        self.pipe, theirs = multiprocessing.Pipe()
        self._dismissed = threading.Event()
        self._thread = threading.Thread(
            target=self._work, args=(theirs, launcher, core), daemon=True
        )
        self._thread.start()

    def dismiss(self, is_busy: bool) -> None:
        self._dismissed.set()
        self.pipe.close()

    def join(self) -> None:
        self._thread.join(STOP_SECONDS)

    def _work(self, pipe: Pipe, launcher: Launcher, core: int) -> None:
        with pipe, suppress(SystemExit):
            _serve(pipe, _jobs_from(pipe), launcher, core, self._leave_if_dismissed)

    def _leave_if_dismissed(self) -> None:
        if self._dismissed.is_set():
            sys.exit()


class ProcessWorker:
    def __init__(self, launcher: Launcher, core: int) -> None:
        context = multiprocessing.get_context("spawn")  # the only way that every system has
        self._scratch = tempfile.TemporaryDirectory(prefix="arena-", ignore_cleanup_errors=True)
        self.pipe, theirs = context.Pipe()
        self._process = context.Process(
            target=_work, args=(theirs, launcher, core, self._scratch.name), daemon=True
        )
        with theirs, ignoring_ctrl_c():
            self._process.start()

    def dismiss(self, is_busy: bool) -> None:
        self.pipe.close()
        if not is_busy:  # it has no bots to end, and may be far from done with its imports
            self._process.kill()

    def join(self) -> None:
        self._process.join(STOP_SECONDS)
        self._scratch.cleanup()


Worker = ThreadWorker | ProcessWorker


def send(pipe: Pipe, message: object) -> None:
    with suppress(OSError):  # the other end is gone, which reading will show
        pipe.send(message)


def receive(pipe: Pipe) -> object:
    """Read a worker's message, or raise what its job raised."""
    try:
        message: object = pipe.recv()
    except (EOFError, OSError):
        raise HostError("One of the processes that play the deals has died.") from None
    if isinstance(message, Exception):
        raise message
    return message


@contextmanager
def ignoring_ctrl_c() -> Iterator[None]:
    """Ignore Ctrl-C for a while.

    A process that starts meanwhile ignores it too, until it is ready.
    """
    previous = signal.signal(signal.SIGINT, signal.SIG_IGN)
    try:
        yield
    finally:
        signal.signal(signal.SIGINT, previous)


def _work(pipe: Pipe, launcher: Launcher, core: int, folder: str) -> None:
    """A process's life. When the pipe closes, it stops at once and clears up."""
    tempfile.tempdir = folder
    os.dup2(2, 1)  # what a game's rules print is no part of the command's answer
    jobs: SimpleQueue[Job[object] | None] = SimpleQueue()
    dismissed = threading.Event()

    def listen() -> None:
        for job in _jobs_from(pipe):
            jobs.put(job)
        dismissed.set()
        _thread.interrupt_main()
        jobs.put(None)

    def leave_if_dismissed(*_: object) -> None:
        if dismissed.is_set():  # a Ctrl-C at the terminal is for the parent to act on
            dismissed.clear()
            sys.exit()

    signal.signal(signal.SIGINT, leave_if_dismissed)
    threading.Thread(target=listen, daemon=True).start()
    _serve(pipe, iter(jobs.get, None), launcher, core, lambda: None)


def _jobs_from(pipe: Pipe) -> Iterator[Job[object]]:
    with suppress(EOFError, OSError):
        while True:
            yield pipe.recv()


def _serve(
    pipe: Pipe,
    jobs: Iterator[Job[object]],
    launcher: Launcher,
    core: int,
    check: Callable[[], None],
) -> None:
    unreported, reported_at = 0, 0.0

    def report() -> None:
        nonlocal unreported, reported_at
        send(pipe, Ended(unreported))
        unreported, reported_at = 0, time.monotonic()

    def on_game() -> None:
        nonlocal unreported
        unreported += 1
        if time.monotonic() - reported_at > REPORT_SECONDS:
            report()

    send(pipe, Ready())
    for job in jobs:
        try:
            result = job.run(Workplace(launcher, core, on_game, check))
        except (HostError, GameError) as error:
            result = error
        report()
        send(pipe, result)
