"""Runs a function in a fork of this process, with the interface of `subprocess.Popen`."""

import ctypes
import gc
import logging
import multiprocessing
import os
import signal
import sys
from collections.abc import Callable
from pathlib import Path

from django.db import connections

from tournaments.serving import process_state

logger = logging.getLogger(__name__)

STOP_SIGNALS = (signal.SIGINT, signal.SIGTERM)
PR_SET_PDEATHSIG = 1  # the signal that a process gets when its parent dies


class Fork:
    def __init__(
        self, title: str, run: Callable[[], None], own: process_state.ProcessState
    ) -> None:
        connections.close_all()  # two processes must not share one
        keep_memory_shared()
        self._process = multiprocessing.get_context("fork").Process(
            target=_run_child, args=(title, run, own, os.getpid())
        )
        # The fork must not answer a signal with its parent's handler.
        signal.pthread_sigmask(signal.SIG_BLOCK, STOP_SIGNALS)
        try:
            self._process.start()
        finally:
            signal.pthread_sigmask(signal.SIG_UNBLOCK, STOP_SIGNALS)
        assert self._process.pid
        self.pid = self._process.pid

    def poll(self) -> int | None:
        return self._process.exitcode

    def terminate(self) -> None:
        self._process.terminate()

    def wait(self) -> None:
        self._process.join()


def keep_memory_shared() -> None:
    """Hides all that exists from the garbage collector, before a fork.

    It writes to each object that it visits, and so would give every process a copy of every page.
    """
    gc.freeze()


def _run_child(
    title: str, run: Callable[[], None], own: process_state.ProcessState, parent: int
) -> None:
    os.setsid()  # Linux shares out the cores by session, and each bot has its own
    ctypes.CDLL(None).prctl(PR_SET_PDEATHSIG, signal.SIGTERM)
    process_state.use_state(own)
    Path("/proc/self/comm").write_text(title)
    os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())  # only banners
    for stop_signal in STOP_SIGNALS:
        signal.signal(stop_signal, lambda *_: sys.exit())
    signal.pthread_sigmask(signal.SIG_UNBLOCK, STOP_SIGNALS)
    if os.getppid() != parent:  # it died before the kernel was asked to tell of that
        return
    try:
        run()
    except Exception:
        logger.critical("%s has crashed.", title, exc_info=True)
        sys.exit(1)
