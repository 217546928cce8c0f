"""A bot's process with only what Linux, macOS and Windows share: threads, files and psutil."""

import threading
import time
from contextlib import suppress
from queue import SimpleQueue
from subprocess import Popen, TimeoutExpired
from typing import BinaryIO

import psutil

from engine.sandbox.process import Activity

MOST_OUTPUT_BYTES = 1 << 20  # far more than a reply, so what is dropped beyond it changes nothing
QUIET_SECONDS = 0.1  # with no CPU time used; Windows counts it in steps of 16 ms
LOOK_SECONDS = 2  # at most, between searches for the processes that the bot has started


class PortableProcess:
    """It is never paused. Its log is a file, so all that it logs before a reply is there first."""

    def __init__(self, child: Popen[bytes], log: BinaryIO) -> None:
        self._child = child
        self._log = log
        self._input: SimpleQueue[bytes | None] = SimpleQueue()
        self._output = bytearray()
        self._arrival = threading.Condition()
        self._has_spoken = False
        self._unread = 0
        self._started = self._look_at = self._worked_at = time.monotonic()
        self._seconds: dict[psutil.Process, float] = {}  # of CPU time, by member of its family
        with suppress(psutil.Error):
            self._seconds[psutil.Process(child.pid)] = 0
        self._reader = threading.Thread(target=self._read_all, daemon=True)
        self._reader.start()
        threading.Thread(target=self._write_all, daemon=True).start()

    def send(self, data: bytes) -> bytes:
        self._unread = len(data) if self._output else 0  # what is there already answers none of it
        self._worked_at = time.monotonic()
        self._input.put(data)
        return b""

    def unread(self) -> int:
        return self._unread

    def close_input(self) -> None:
        self._input.put(None)

    def prompt_output(self, ms: int, size: int) -> bytes:
        return b""

    def wait(self, ms: int, for_room: bool = False) -> bool:
        self.wait_for_output(ms)
        if self._output or self._child.poll() is None:
            return False
        self._reader.join(1)  # its last output may be on the way
        return True

    def wait_for_output(self, ms: int) -> None:
        with self._arrival:
            self._arrival.wait_for(lambda: self._output, ms / 1000)

    def wait_for_exit(self, ms: int) -> bool:
        with suppress(TimeoutExpired):
            self._child.wait(ms / 1000)
        return self._child.returncode is not None

    def read_output(self, size: int) -> bytes:
        with self._arrival:
            output = bytes(self._output[:size])
            del self._output[:size]
        if output and not self._has_spoken:
            self._has_spoken = True
            self._look_at = 0  # so that all of its start is charged to the first reply
        return output

    def read_log(self) -> bytes:
        return self._log.read()

    def pause(self) -> None:
        """What it uses off its turn is charged to its next move."""

    def resume(self) -> None:
        pass

    def cpu_ns(self) -> int:
        for member in self._family():
            with suppress(psutil.Error):
                seconds = sum(member.cpu_times()[:2])
                if seconds > self._seconds[member]:
                    self._seconds[member] = seconds
                    self._worked_at = time.monotonic()
        return round(sum(self._seconds.values()) * 1e9)

    def memory_bytes(self) -> int:
        total = self._log.tell()  # so that a flood cannot fill the disk
        for member in self._family():
            with suppress(psutil.Error):
                total += member.memory_info().rss
        return total

    def activity(self) -> Activity:
        self.cpu_ns()
        is_quiet = time.monotonic() - self._worked_at > QUIET_SECONDS
        return Activity.LISTENING if is_quiet else Activity.RUNNABLE

    def exit_code(self) -> int:
        return self._child.wait()

    def kill(self) -> None:
        self._look_at = 0
        for member in self._family():
            with suppress(psutil.Error):
                member.kill()
        self._child.kill()
        self._child.wait()
        self.close_input()
        self._reader.join(1)  # Windows cannot remove the folder of a process that is still ending

    def _family(self) -> list[psutil.Process]:
        """On Windows, `python` and `java` are often launchers whose child does the work."""
        now = time.monotonic()
        if now >= self._look_at:
            self._look_at = now + min(now - self._started, LOOK_SECONDS)
            for root in list(self._seconds)[:1]:
                with suppress(psutil.Error):
                    for member in root.children(recursive=True):
                        self._seconds.setdefault(member, 0)
        return list(self._seconds)

    def _read_all(self) -> None:
        assert self._child.stdout
        with self._child.stdout as pipe:
            while data := pipe.read(MOST_OUTPUT_BYTES // 16):
                with self._arrival:
                    self._output += data[: MOST_OUTPUT_BYTES - len(self._output)]
                    self._arrival.notify()

    def _write_all(self) -> None:
        assert self._child.stdin
        with suppress(OSError), self._child.stdin as pipe:
            while (data := self._input.get()) is not None:
                while data:
                    data = data[pipe.write(data) :]
