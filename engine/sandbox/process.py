"""A running bot as the referee sees it: three pipes, a pause button and its meters."""

import os
import re
import signal
import time
from collections.abc import Iterator
from contextlib import AbstractContextManager, ExitStack, suppress
from enum import Enum, auto
from functools import partial
from pathlib import Path
from subprocess import Popen
from typing import Protocol

from engine.programs import Program

HEAP_SHARE = 0.75  # of a bot's memory, for a runtime that collects garbage; the rest is its own
# The lines of /proc/PID/status that count memory which the kernel cannot simply drop.
MEMORY_LINES = re.compile(rb"^(?:RssAnon|RssShmem|VmPTE|VmSwap):\s+(\d+) kB", re.MULTILINE)
INODE_BYTES = 1024  # what an empty file costs the kernel


class Activity(Enum):
    RUNNABLE = auto()  # some thread is computing, or waiting for a core or a disk
    READING = auto()  # every thread is waiting for a pipe
    ASLEEP = auto()


class Process:
    """A bot's process on Linux. Its parent must leave it unreaped for as long as this is in use."""

    def __init__(
        self, pid: int, pipes: Popen[bytes], cleanup: ExitStack, tmp: int | None = None
    ) -> None:
        assert pipes.stdin
        assert pipes.stdout
        assert pipes.stderr
        self.pid = pid
        self.stdin = pipes.stdin.fileno()
        self.stdout = pipes.stdout.fileno()
        self.stderr = pipes.stderr.fileno()
        for pipe in (self.stdin, self.stdout, self.stderr):
            os.set_blocking(pipe, False)
        self.close_stdin = pipes.stdin.close
        self.exited = os.pidfd_open(pid)  # readable once the last thread has ended
        cleanup.callback(os.close, self.exited)
        self._tmp = tmp
        # These three are called on every move, so they go straight to the system.
        self.pause = partial(signal.pidfd_send_signal, self.exited, signal.SIGSTOP.value)
        self.resume = partial(signal.pidfd_send_signal, self.exited, signal.SIGCONT.value)
        all_threads_clock = (~pid << 3) | 2  # as clock_getcpuclockid(3) makes it
        self.cpu_ns = partial(time.clock_gettime_ns, all_threads_clock)

    def memory_bytes(self) -> int:
        """The memory really in use, with the files in its /tmp."""
        return memory_bytes(self.pid) + (0 if self._tmp is None else folder_bytes(self._tmp))

    def activity(self) -> Activity:
        if any(stat_fields(stat)[0] in b"RD" for stat in read_threads(self.pid, "stat")):
            return Activity.RUNNABLE
        if all(place.endswith(b"pipe_read") for place in read_threads(self.pid, "wchan")):
            return Activity.READING
        return Activity.ASLEEP

    def exit_code(self) -> int:
        """How it ended, once it has: its exit status, or minus the signal that killed it."""
        wait_status = stat_fields(Path(f"/proc/{self.pid}/stat").read_bytes())[49]
        return os.waitstatus_to_exitcode(int(wait_status))


def memory_bytes(pid: int) -> int:
    # Threads share their memory, but one that has ended (even the first) reports none.
    reports = map(MEMORY_LINES.findall, read_threads(pid, "status"))
    return 1024 * sum(map(int, next(filter(None, reports), [])))


def folder_bytes(folder: int) -> int:
    """What an open tmpfs holds."""
    tmp = os.fstatvfs(folder)
    return (tmp.f_blocks - tmp.f_bfree) * tmp.f_frsize + (tmp.f_files - tmp.f_ffree) * INODE_BYTES


def read_threads(pid: int, name: str) -> Iterator[bytes]:
    for thread in Path(f"/proc/{pid}/task").iterdir():
        with suppress(FileNotFoundError, ProcessLookupError):  # it has just ended
            yield (thread / name).read_bytes()


def stat_fields(stat: bytes) -> list[bytes]:
    """The fields of /proc/PID/stat from the third, the state, on. A name may hold anything."""
    return stat.rpartition(b")")[2].split()


def run_command(
    program: Program, memory_mb: int, folder: str, build: str, kit: str
) -> tuple[list[str], dict[str, str]]:
    """The command and environment that start a program, given where its parts are."""
    if program.definition.build and not program.build:
        raise ValueError(f"A {program.definition.title} program must be built before it is run.")
    places = {"entry": f"{folder}/{program.entry}", "build": build, "kit": kit}
    return program.definition.run.filled({**places, "heap_mb": str(int(memory_mb * HEAP_SHARE))})


class Launcher(Protocol):
    def launch(self, program: Program, memory_mb: int) -> AbstractContextManager[Process]:
        """Start a program, or raise HostError. Leaving the context kills it and all it made."""
