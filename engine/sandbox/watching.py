"""Holds a script and all the processes that it starts to their limits."""

import os
import re
import signal
import stat
import time
from collections.abc import Iterator, Sequence
from contextlib import suppress
from pathlib import Path

from engine.sandbox.errors import HostError
from engine.sandbox.linux_process import (
    LinuxProcess,
    folder_bytes,
    memory_bytes,
    read_threads,
    stat_fields,
)
from engine.sandbox.script import ScriptError, ScriptLimits, Words

SLICE_MS = 20
MOST_PRODUCTS = 100
# A script that is ready to run, but takes this many times its CPU time, is on too busy a host.
STARVED_PER_SECOND_ALLOWED = 20
TICKS_PER_SECOND = os.sysconf("SC_CLK_TCK")
KERNEL_COUNTERS = Path("/proc/vmstat")


def watch(process: LinuxProcess, root: int, folders: Sequence[int], limits: ScriptLimits) -> str:
    """Wait for a script to succeed, and return its words. Its processes descend from `root`."""
    words = Words()
    starved_at = time.monotonic() + STARVED_PER_SECOND_ALLOWED * max(limits.cpu_seconds, 30)
    idle_seconds = 0.0
    last_ticks = 0
    kills_before = _kills_for_memory()
    while True:
        ended = process.wait_for_exit(SLICE_MS)
        words.add(process.read_output(1 << 20))
        if words.size > limits.output_kb << 10:
            raise ScriptError(f"printed more than {limits.output_kb:,} KB", words.text())
        if ended:
            break
        ticks, memory, is_runnable = _measure(root)
        if not is_runnable and ticks == last_ticks:
            idle_seconds += SLICE_MS / 1000
        last_ticks = ticks
        if ticks > limits.cpu_seconds * TICKS_PER_SECOND:
            raise ScriptError(f"took more than {limits.cpu_seconds} s of CPU time", words.text())
        if idle_seconds > limits.idle_seconds:
            raise ScriptError(f"stood still for {limits.idle_seconds} s", words.text())
        memory += sum(map(folder_bytes, folders))
        process.note_memory(memory)
        if memory > limits.memory_mb << 20:
            raise ScriptError(f"used more than {limits.memory_mb:,} MB of memory", words.text())
        if time.monotonic() > starved_at:
            raise HostError("The host is too busy to give a build its CPU time.")

    code = process.exit_code()
    if code in (-signal.SIGKILL, 128 + signal.SIGKILL):  # which the sandbox lets no script send
        raise HostError("A build was killed from outside, perhaps as the host ran out of memory.")
    # The kernel kills the largest process, and a compiler reports a child's death as any failure.
    if code and _kills_for_memory() != kills_before:
        raise HostError("A build failed while the host was out of memory.")
    if code:
        raise ScriptError("failed", words.text())
    return words.text()


def _kills_for_memory() -> list[str]:
    """The kernel's count of out-of-memory kills, in containers too, if it shows one."""
    with suppress(OSError):
        return re.findall(r"^oom_kill (\d+)", KERNEL_COUNTERS.read_text(), re.MULTILINE)
    return []


def _measure(root: int) -> tuple[int, int, bool]:
    """The process tree's CPU time in ticks, its memory, and whether any of it can run."""
    ticks = memory = 0
    is_runnable = False
    for pid in _process_tree(root):
        with suppress(FileNotFoundError, ProcessLookupError):  # it has just ended
            # Its own time, and that of the children that it has waited for.
            ticks += sum(map(int, stat_fields(Path(f"/proc/{pid}/stat").read_bytes())[11:15]))
            memory += memory_bytes(pid)
            is_runnable |= any(stat_fields(each)[0] in b"RD" for each in read_threads(pid, "stat"))
    return ticks, memory, is_runnable


def _process_tree(pid: int) -> Iterator[int]:
    """A process and its descendants. Parents come first, so no ended child is counted twice."""
    yield pid
    with suppress(FileNotFoundError, ProcessLookupError):
        for child in b" ".join(read_threads(pid, "children")).split():
            yield from _process_tree(int(child))


def read_products(folder: int, limits: ScriptLimits) -> dict[str, bytes]:
    """The plain files in an open folder. Whatever wrote them must have ended."""
    products = {}
    room = limits.product_mb << 20
    try:
        names = os.listdir(folder)
        if len(names) > MOST_PRODUCTS:
            raise ScriptError(f"made more than {MOST_PRODUCTS} files")
        for name in sorted(names):
            status = os.stat(name, dir_fd=folder, follow_symlinks=False)
            if not stat.S_ISREG(status.st_mode) or not name.isprintable():
                raise ScriptError(f"made {name!r}, which is not a plain file with a plain name")
            room -= status.st_size  # which a sparse file may claim without taking space
            if room < 0:
                raise ScriptError(f"made more than {limits.product_mb} MB")
            with os.fdopen(os.open(name, os.O_RDONLY | os.O_NOFOLLOW, dir_fd=folder), "rb") as file:
                products[name] = file.read(status.st_size)
    except PermissionError as error:
        raise ScriptError("made a file that cannot be read") from error
    return products
