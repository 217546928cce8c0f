"""Keeps a match on one core."""

import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from engine.sandbox import HostError


def usable_cores() -> list[int]:
    if sys.platform == "linux" and hasattr(os, "sched_getaffinity"):
        return sorted(os.sched_getaffinity(0))
    return list(range(os.cpu_count() or 1))


@contextmanager
def pinned(core: int | None) -> Iterator[None]:
    """Pin this thread, and the processes that it starts, to a core: by default the present one.

    Only one of them runs at a time, and handing over within a core is far quicker than waking
    another. It also gives every bot the same one core, however many threads it has.
    Other systems than Linux choose the cores themselves.
    """
    if sys.platform != "linux" or not hasattr(os, "sched_setaffinity"):
        yield
        return
    allowed = os.sched_getaffinity(0)
    if core is None:
        core = int(Path("/proc/thread-self/stat").read_bytes().rpartition(b")")[2].split()[36])
    try:
        os.sched_setaffinity(0, {core})
    except OSError as error:
        raise HostError(f"Core {core} is not available for a match.") from error
    try:
        yield
    finally:
        os.sched_setaffinity(0, allowed)
