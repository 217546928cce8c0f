"""One long match, played in batches of deals by a process on each core."""

import _thread
import multiprocessing
import signal
import sys
import tempfile
import threading
from collections.abc import Callable, Generator, Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass
from multiprocessing.connection import wait
from queue import SimpleQueue
from typing import TYPE_CHECKING, Any, NamedTuple

from arena_game import GAMES, GameError
from engine.luck.meter import LuckMeter
from engine.records import GameRecord
from engine.referee.clock import Limits
from engine.referee.match import Contender, MatchResult, play_match
from engine.sandbox import HostError, Launcher

if TYPE_CHECKING:
    from engine.luck.features import Floats

BATCH_DEALS = 25
STOP_SECONDS = 20

Pipe = Any  # multiprocessing has one class for it on Windows, and another elsewhere


@dataclass(frozen=True)
class Plan:
    game: str
    contenders: Sequence[Contender]
    deals: int
    seed: bytes
    limits: Limits
    launcher: Launcher
    measures_luck: bool = False


class Batch(NamedTuple):
    match: MatchResult
    controls: "Floats | None"  # its measured luck, as LuckMeter gives it
    evaluator_error: str


def play_batches(
    plan: Plan, cores: Sequence[int], on_game: Callable[[], None]
) -> Generator[Batch, None, None]:
    """Play the batches on several cores, and yield their results in order, without records.

    It raises as `play_match` does. Close it to stop: no process and no file outlives it.
    """
    firsts = range(0, plan.deals, BATCH_DEALS)
    unplayed = iter(firsts)
    results: dict[int, Batch] = {}
    with _workers(cores[: len(firsts)]) as pipes:
        for pipe in pipes:
            _send(pipe, plan)
            _send(pipe, next(unplayed))
        for first in firsts:
            while first not in results:
                # Windows would not notice Ctrl-C in a wait without end.
                for pipe in wait(pipes, timeout=0.2):
                    if (batch := _receive(pipe)) is None:
                        on_game()
                        continue
                    results[batch[0]] = batch[1]
                    if (following := next(unplayed, None)) is not None:
                        _send(pipe, following)
            yield results.pop(first)


@contextmanager
def _workers(cores: Sequence[int]) -> Iterator[list[Pipe]]:
    context = multiprocessing.get_context("spawn")  # the only way that every system has
    with ExitStack() as cleanup:
        scratch = tempfile.TemporaryDirectory(prefix="arena-", ignore_cleanup_errors=True)
        folder = cleanup.enter_context(scratch)
        closing = ExitStack()
        pipes = []
        try:
            for core in cores:
                ours, theirs = context.Pipe()
                pipes.append(closing.enter_context(ours))
                worker = context.Process(target=_work, args=(theirs, core, folder), daemon=True)
                with theirs, _deaf_to_ctrl_c():
                    worker.start()
                    cleanup.callback(worker.join, STOP_SECONDS)
            yield pipes
        finally:
            closing.close()


@contextmanager
def _deaf_to_ctrl_c() -> Iterator[None]:
    """Ignore Ctrl-C for a while.

    A process that starts meanwhile ignores it too, until it is ready.
    """
    previous = signal.signal(signal.SIGINT, signal.SIG_IGN)
    try:
        yield
    finally:
        signal.signal(signal.SIGINT, previous)


def _send(pipe: Pipe, message: object) -> None:
    with suppress(OSError):  # the other end is gone, which reading will show
        pipe.send(message)


def _receive(pipe: Pipe) -> tuple[int, Batch] | None:
    """Read a worker's message: a batch with its first deal, or None if a game has ended."""
    try:
        message: tuple[int, Batch] | Exception | None = pipe.recv()
    except (EOFError, OSError):
        raise HostError("One of the processes that play the deals has died.") from None
    if isinstance(message, Exception):
        raise message
    return message


def _work(pipe: Pipe, core: int, folder: str) -> None:
    """Play the batches that are asked for. When the pipe closes, stop at once and clear up."""
    tempfile.tempdir = folder
    orders: SimpleQueue[Any] = SimpleQueue()
    dismissed = threading.Event()

    def listen() -> None:
        with suppress(EOFError, OSError):
            while True:
                orders.put(pipe.recv())
        dismissed.set()
        _thread.interrupt_main()
        orders.put(None)

    def leave_if_dismissed(*_: object) -> None:
        if dismissed.is_set():  # a Ctrl-C at the terminal is for the parent to act on
            dismissed.clear()
            sys.exit()

    signal.signal(signal.SIGINT, leave_if_dismissed)
    threading.Thread(target=listen, daemon=True).start()
    plan: Plan = orders.get()
    for first in iter(orders.get, None):
        try:
            _send(pipe, (first, _play_batch(plan, first, core, pipe)))
        except (HostError, GameError) as error:
            _send(pipe, error)


def _play_batch(plan: Plan, first: int, core: int, pipe: Pipe) -> Batch:
    game = GAMES[plan.game]
    meter = LuckMeter(game, len(plan.contenders)) if plan.measures_luck else None

    def on_game(record: GameRecord) -> None:
        if meter:
            meter.add(record)
        _send(pipe, None)

    match = play_match(
        game,
        plan.contenders,
        deals=min(BATCH_DEALS, plan.deals - first),
        first_deal=first,
        seed=plan.seed,
        limits=plan.limits,
        launcher=plan.launcher,
        core=core,
        keep_records=False,
        on_game=on_game,
    )
    if meter is None:
        return Batch(match, None, "")
    return Batch(match, meter.controls(), str(meter.error or ""))
