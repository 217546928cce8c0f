"""Reviews many games on several cores."""

import multiprocessing
import os
import signal
import sys
import threading
from collections import deque
from collections.abc import Collection, Iterable, Iterator
from concurrent.futures import Future, ProcessPoolExecutor
from concurrent.futures.process import BrokenProcessPool
from contextlib import nullcontext

from engine.records import GameRecord
from engine.referee.workers import ignoring_ctrl_c
from engine.review import GameReview, NoReviewError, review_game

Job = tuple[GameRecord, Collection[int] | None]  # a game, and the seats to judge

GAMES_FOR_A_PROCESS = 20  # fewer would take less time than it needs to start
WAITING_FOR_A_PROCESS = 8  # games; so that none is idle while a long game is awaited


def review_games(jobs: Iterable[Job], count: int, cores: int) -> Iterator[GameReview]:
    """The reviews of about `count` jobs, in their order. The cores make no difference to them."""
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # its threads only slow such small sums
    processes = min(cores, count // GAMES_FOR_A_PROCESS)
    if processes < 2:
        yield from (review_game(*job) for job in jobs)
        return
    context = multiprocessing.get_context("spawn")  # the only way that every system has
    pool = ProcessPoolExecutor(processes, context, _prepare)
    waiting: deque[Future[GameReview]] = deque()
    try:
        for number, job in enumerate(jobs):
            # Each of the first jobs starts a process, which ignores Ctrl-C as it starts.
            with ignoring_ctrl_c() if number < processes else nullcontext():
                waiting.append(pool.submit(review_game, *job))
            if len(waiting) >= WAITING_FOR_A_PROCESS * processes:
                yield waiting.popleft().result()
        yield from (future.result() for future in waiting)
    except BrokenProcessPool:
        raise NoReviewError("One of the processes that review the games has died.") from None
    finally:
        pool.shutdown(cancel_futures=True)


def _prepare() -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is for the parent to act on
    sys.stdout = sys.stderr  # a `print` in a game's code must not spoil the command's output
    threading.Thread(target=_end_with_the_parent, daemon=True).start()


def _end_with_the_parent() -> None:
    """A pool's process would otherwise wait for ever, once its parent has been killed."""
    parent = multiprocessing.parent_process()
    assert parent
    parent.join()
    os._exit(1)
