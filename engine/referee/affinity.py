"""Keeps a match on one core."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from engine.sandbox import HostError
from engine.sandbox.process import stat_fields


@contextmanager
def pinned(core: int | None) -> Iterator[None]:
    """Pin this thread, and the processes that it starts, to a core: by default the present one.

    Only one of them runs at a time, and handing over within a core is far quicker than waking
    another. It also gives every bot the same one core, however many threads it has.
    """
    allowed = os.sched_getaffinity(0)
    if core is None:
        core = int(stat_fields(Path("/proc/thread-self/stat").read_bytes())[36])
    try:
        os.sched_setaffinity(0, {core})
    except OSError as error:
        raise HostError(f"Core {core} is not available for a match.") from error
    try:
        yield
    finally:
        os.sched_setaffinity(0, allowed)
