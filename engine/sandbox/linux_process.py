"""A sandboxed process, through the calls that make Linux quick and exact."""

import fcntl
import os
import re
import resource
import select
import signal
import termios
import time
from array import array
from collections.abc import Iterator
from contextlib import ExitStack, suppress
from functools import partial
from io import FileIO
from pathlib import Path
from subprocess import Popen

from engine.sandbox import syscalls
from engine.sandbox.meter import Report
from engine.sandbox.process import Activity

PIPE_BYTES = 16 * resource.getpagesize()  # all that a pipe holds, so one read empties it
SHORT_BYTES = 256  # enough for most replies, and much quicker to allocate than room for any
# Where in the kernel a thread waits for a pipe, or for an event loop's next event.
INPUT_WAITS = (b"pipe_read", b"ep_poll", b"epoll_wait")
# The lines of /proc/PID/status that count memory which the kernel cannot simply drop.
MEMORY_LINES = re.compile(rb"\n(?:RssAnon|RssShmem|VmPTE|VmSwap):\s+(\d+) kB")
INODE_BYTES = 1024  # what an empty file costs the kernel


class LinuxProcess:
    """Its parent must leave it unreaped for as long as this is in use."""

    def __init__(
        self, pid: int, pipes: Popen[bytes], cleanup: ExitStack, tmp: int, note_memory: Report
    ) -> None:
        assert pipes.stdin
        assert pipes.stdout
        assert pipes.stderr
        self.pid = pid
        self.note_memory = note_memory
        self.stdin = pipes.stdin.fileno()
        self.stdout = pipes.stdout.fileno()
        self.stderr = pipes.stderr.fileno()
        for pipe in (self.stdin, self.stdout, self.stderr):
            os.set_blocking(pipe, False)
        self.close_input = pipes.stdin.close
        self.exited = syscalls.pidfd_open(pid)  # readable once the last thread has ended
        cleanup.callback(os.close, self.exited)
        self._tmp = tmp
        # The bot's end of its input is never read here: polling it is quicker than counting.
        far_end = os.open(f"/proc/self/fd/{self.stdin}", os.O_RDONLY)
        cleanup.callback(os.close, far_end)
        self._input = _poller(far_end)
        self._anything = _poller(self.stdout, self.stderr, self.exited)
        self._output = _poller(self.stdout)
        self._only_output = [(self.stdout, select.POLLIN)]
        # These three are called on every move, so they go straight to the system.
        self.pause = partial(syscalls.pidfd_send_signal, self.exited, signal.SIGSTOP.value)
        self.resume = partial(syscalls.pidfd_send_signal, self.exited, signal.SIGCONT.value)
        all_threads_clock = (~pid << 3) | 2  # as clock_getcpuclockid(3) makes it
        self.cpu_ns = partial(time.clock_gettime_ns, all_threads_clock)

    def send(self, data: bytes) -> bytes:
        try:
            return data[os.write(self.stdin, data) :]
        except BlockingIOError:
            return data

    def unread(self) -> int:
        if not self._input.poll(0):
            return 0
        count = array("i", [0])
        fcntl.ioctl(self.stdin, termios.FIONREAD, count)
        return count[0]

    def prompt_output(self, ms: int, size: int) -> bytes | None:
        ready = self._anything.poll(ms)
        if ready != self._only_output:
            return b"" if ready else None
        output = os.read(self.stdout, SHORT_BYTES)
        if len(output) == SHORT_BYTES:
            output += self.read_output(size - SHORT_BYTES)
        return output

    def wait(self, ms: int, for_room: bool = False) -> bool:
        if for_room:
            self._anything.register(self.stdin, select.POLLOUT)
        ready = dict(self._anything.poll(ms))
        if for_room:
            self._anything.unregister(self.stdin)
        for pipe in (self.stdout, self.stderr):
            if ready.get(pipe) == select.POLLHUP:  # closed, it would wake the referee without end
                self._anything.unregister(pipe)
                with suppress(KeyError):
                    self._output.unregister(pipe)
        return self.exited in ready

    def wait_for_output(self, ms: int) -> None:
        self._output.poll(ms)

    def wait_for_exit(self, ms: int) -> bool:
        return bool(_poller(self.exited).poll(ms))

    def read_output(self, size: int) -> bytes:
        return _read(self.stdout, size)

    def read_log(self) -> bytes:
        return _read(self.stderr, PIPE_BYTES)

    def memory_bytes(self) -> int:
        """The memory really in use, with the files in its /tmp."""
        used = memory_bytes(self.pid) + folder_bytes(self._tmp)
        self.note_memory(used)
        return used

    def activity(self) -> Activity:
        if any(stat_fields(stat)[0] in b"RD" for stat in read_threads(self.pid, "stat")):
            return Activity.RUNNABLE
        places = list(read_threads(self.pid, "wchan"))
        if all(place.endswith(b"pipe_read") for place in places):
            return Activity.READING
        if any(place.endswith(INPUT_WAITS) for place in places):
            return Activity.LISTENING
        return Activity.ASLEEP

    def exit_code(self) -> int:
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
    """A file of each thread in /proc. It is read often, and pathlib would double the cost."""
    for thread in os.listdir(f"/proc/{pid}/task"):  # noqa: PTH208
        with (
            suppress(FileNotFoundError, ProcessLookupError),  # it has just ended
            FileIO(f"/proc/{pid}/task/{thread}/{name}") as file,
        ):
            yield file.readall()


def stat_fields(stat: bytes) -> list[bytes]:
    """The fields of /proc/PID/stat from the third, the state, on. A name may hold anything."""
    return stat.rpartition(b")")[2].split()


def _poller(*descriptors: int) -> "select.poll":
    poller = select.poll()
    for descriptor in descriptors:
        poller.register(descriptor, select.POLLIN)
    return poller


def _read(pipe: int, size: int) -> bytes:
    try:
        return os.read(pipe, size)
    except BlockingIOError:
        return b""
