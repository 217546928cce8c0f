"""Holds a script and all the processes that it starts to their limits."""

import os
import select
import signal
import time
from collections.abc import Iterator, Sequence
from contextlib import suppress
from pathlib import Path

from engine.sandbox.errors import HostError
from engine.sandbox.process import Process, folder_bytes, memory_bytes, read_threads, stat_fields
from engine.sandbox.script import ScriptError, ScriptLimits

SLICE_SECONDS = 0.02
KEPT_BYTES = 16 * 1024
# A script that is ready to run, but takes this many times its CPU time, is on too busy a host.
STARVED_PER_SECOND_ALLOWED = 20
TICKS_PER_SECOND = os.sysconf("SC_CLK_TCK")


def watch(process: Process, root: int, folders: Sequence[int], limits: ScriptLimits) -> str:
    """Wait for a script to succeed, and return its words. Its processes descend from `root`."""
    output = _Output(process.stdout)
    exited = select.poll()
    exited.register(process.exited, select.POLLIN)
    starved_at = time.monotonic() + STARVED_PER_SECOND_ALLOWED * max(limits.cpu_seconds, 30)
    idle_seconds = 0.0
    last_ticks = 0
    while True:
        ended = exited.poll(SLICE_SECONDS * 1000)
        output.drain()
        if output.size > limits.output_kb << 10:
            raise ScriptError(f"printed more than {limits.output_kb:,} KB", output.words())
        if ended:
            break
        ticks, memory, is_runnable = _measure(root)
        if not is_runnable and ticks == last_ticks:
            idle_seconds += SLICE_SECONDS
        last_ticks = ticks
        if ticks > limits.cpu_seconds * TICKS_PER_SECOND:
            raise ScriptError(f"took more than {limits.cpu_seconds} s of CPU time", output.words())
        if idle_seconds > limits.idle_seconds:
            raise ScriptError(f"stood still for {limits.idle_seconds} s", output.words())
        if memory + sum(map(folder_bytes, folders)) > limits.memory_mb << 20:
            raise ScriptError(f"used more than {limits.memory_mb:,} MB of memory", output.words())
        if time.monotonic() > starved_at:
            raise HostError("The host is too busy to give a build its CPU time.")

    code = process.exit_code()
    if code in (-signal.SIGKILL, 128 + signal.SIGKILL):  # which the sandbox lets no script send
        raise HostError("A build was killed from outside, perhaps as the host ran out of memory.")
    if code:
        raise ScriptError("failed", output.words())
    return output.words()


class _Output:
    """Keeps the start, since a compiler's first error is the one to mend."""

    def __init__(self, pipe: int) -> None:
        self.size = 0
        self._pipe = pipe
        self._kept = b""

    def drain(self) -> None:
        with suppress(BlockingIOError):
            data = os.read(self._pipe, 1 << 20)
            self.size += len(data)
            self._kept += data[: KEPT_BYTES - len(self._kept)]

    def words(self) -> str:
        # PostgreSQL cannot store a NUL in text.
        text = self._kept.decode(errors="replace").replace("\0", "\N{REPLACEMENT CHARACTER}")
        return f"{text}\n[the rest is left out]\n" if self.size > KEPT_BYTES else text


def _measure(root: int) -> tuple[int, int, bool]:
    """The family's CPU time in ticks, its memory, and whether any of it is ready to run."""
    ticks = memory = 0
    is_runnable = False
    for pid in _family(root):
        with suppress(FileNotFoundError, ProcessLookupError):  # it has just ended
            # Its own time, and that of the children that it has waited for.
            ticks += sum(map(int, stat_fields(Path(f"/proc/{pid}/stat").read_bytes())[11:15]))
            memory += memory_bytes(pid)
            is_runnable |= any(stat_fields(each)[0] in b"RD" for each in read_threads(pid, "stat"))
    return ticks, memory, is_runnable


def _family(pid: int) -> Iterator[int]:
    """Parents come first, so that a child which ends meanwhile is not counted twice."""
    yield pid
    with suppress(FileNotFoundError, ProcessLookupError):
        for child in b" ".join(read_threads(pid, "children")).split():
            yield from _family(int(child))
