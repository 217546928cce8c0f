"""Runs services as child processes, restarts any that dies or hangs, and stops them together."""

import logging
import os
import signal
import subprocess
import time
from collections import deque
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Self

from tournaments.serving.forking import STOP_SIGNALS, Fork
from tournaments.serving.process_state import ProcessState, services_down

logger = logging.getLogger(__name__)

TICK_SECONDS = 0.1
RESTART_SECONDS = 2  # between two starts of one service
STOP_SECONDS = 10
HUNG_SECONDS = 60  # without a heartbeat
# A service is crashing in a loop while it has had this many crashes within this time.
LOOP_CRASHES, LOOP_SECONDS = 3, 60
PAUSE_SIGNAL = signal.SIGUSR1
# With this, the kernel stops a program should its parent be killed outright.
END_WITH_PARENT = ["setpriv", "--pdeathsig", "TERM", "--"]


@dataclass(frozen=True)
class CommandService:
    name: str
    command: list[str]
    folder: Path | None = None

    def start(self, state: ProcessState) -> subprocess.Popen[bytes]:
        state.ready.write("yes")  # it cannot say so itself
        return subprocess.Popen(
            END_WITH_PARENT + self.command,
            stdin=subprocess.DEVNULL,
            stdout=subprocess.DEVNULL,  # only banners; logs go to standard error
            cwd=self.folder,
            start_new_session=True,  # Ctrl-C reaches the supervisor alone, which keeps the order
        )


@dataclass(frozen=True)
class ForkedService:
    """Runs in a fork of the supervisor, so that the arena's code is loaded once for all.

    It calls `process_state.report_ready` once it is ready.
    """

    name: str
    title: str  # as `ps -e` and `top` show it
    run: Callable[[], None]

    def start(self, state: ProcessState) -> Fork:
        return Fork(self.title, self.run, state)


Service = CommandService | ForkedService


class StopRequestedError(Exception):
    """Ctrl-C, or a signal with the same meaning."""


class PauseRequestedError(Exception):
    """A service has sent PAUSE_SIGNAL."""


class Child:
    def __init__(self, service: Service) -> None:
        self.service = service
        self.last_crash = ""
        self._crashed_at: deque[float] = deque(maxlen=LOOP_CRASHES)
        self._start()

    @property
    def is_ready(self) -> bool:
        if self.process.poll() is None:
            return bool(self._state.ready.read())
        return bool(self._state.wants_replacement.read())

    @property
    def is_crashing(self) -> bool:
        recent = [at for at in self._crashed_at if at > time.monotonic() - LOOP_SECONDS]
        return len(recent) == LOOP_CRASHES

    def monitor(self) -> None:
        """Records any crash, and restarts the process if it has ended or hung."""
        if how := self._state.lost_process.read():
            self._state.lost_process.write("")
            self._note_crash(how)
        self._kill_if_hung()
        code = self.process.poll()
        if code is not None and self._state.wants_replacement.read():
            self._start()
            self._state.ready.write("yes")  # for a moment, its requests wait on the listener
        elif code is not None and time.monotonic() > self._started_at + RESTART_SECONDS:
            logger.warning("%s ended with %s; restarting it", self.service.name, code)
            ending = f"signal {-code} ({signal.strsignal(-code)})" if code < 0 else f"status {code}"
            self._note_crash(self._state.fatal_error.read() or f"It ended with {ending}")
            self.reap(0)
            self._start()

    def reap(self, seconds: float) -> None:
        """Wait for the process to end, then kill whatever is left of its group."""
        deadline = time.monotonic() + seconds
        while self.process.poll() is None and time.monotonic() < deadline:
            time.sleep(TICK_SECONDS / 5)
        with suppress(ProcessLookupError):
            os.killpg(self.process.pid, signal.SIGKILL)
        self.process.wait()

    def _start(self) -> None:
        self._silent_ticks: int | None = None  # None until its first heartbeat
        self._started_at = time.monotonic()
        self._state = ProcessState()
        self.process = self.service.start(self._state)

    def _kill_if_hung(self) -> None:
        """Counts ticks and not time, so that a pause of the whole arena kills nothing."""
        if self._state.heartbeat.read():
            self._state.heartbeat.write("")
            self._silent_ticks = 0
        elif self._silent_ticks is not None and self.process.poll() is None:
            self._silent_ticks += 1
            if self._silent_ticks * TICK_SECONDS > HUNG_SECONDS:
                logger.error("%s has hung for %s s; killing it", self.service.name, HUNG_SECONDS)
                self._state.fatal_error.write(f"It hung for {HUNG_SECONDS} seconds")
                self.reap(0)

    def _note_crash(self, cause: str) -> None:
        was_crashing = self.is_crashing
        self._crashed_at.append(time.monotonic())
        self.last_crash = cause
        if self.is_crashing and not was_crashing:
            logger.error("%s keeps crashing. %s", self.service.name, cause)


class Supervisor:
    """Services start in stages, and stop in the reverse order of stages."""

    def __init__(self) -> None:
        self._stages: list[list[Child]] = []
        self._stop_requested = False
        self._pause_requested = False

    def __enter__(self) -> Self:
        for stop_signal in STOP_SIGNALS:
            signal.signal(stop_signal, self._request_stop)
        signal.signal(PAUSE_SIGNAL, self._request_pause)
        return self

    def __exit__(self, kind: type[BaseException] | None, *_: object) -> bool:
        while self._stages:
            self._stop_last_stage()
        return kind is StopRequestedError

    def start(self, *services: Service) -> None:
        services_down.write("starting")
        self._stages.append([Child(service) for service in services])

    @property
    def children(self) -> list[Child]:
        return [child for stage in self._stages for child in stage]

    @property
    def is_ready(self) -> bool:
        return not services_down.read()

    @contextmanager
    def until_paused(self, *services: Service) -> Iterator[None]:
        """Runs a stage until a pause stops it and ends the block. The earlier stages go on."""
        self.start(*services)
        with suppress(PauseRequestedError):
            yield
        self._stop_last_stage()
        self._pause_requested = False

    def run_until(self, is_ready: Callable[[], bool], seconds: float) -> bool:
        """Keep the services up until they are ready. False if the time runs out first."""
        deadline = time.monotonic() + seconds
        while not is_ready():
            if time.monotonic() > deadline:
                return False
            self._tick()
        return True

    def run(self) -> None:
        while True:
            self._tick()

    def _tick(self) -> None:
        time.sleep(TICK_SECONDS)
        if self._stop_requested:
            raise StopRequestedError
        if self._pause_requested:
            raise PauseRequestedError
        down = []
        for child in self.children:
            child.monitor()
            if child.is_crashing:
                down.append(f"{child.service.name} keeps crashing.")
            elif not child.is_ready:
                down.append(f"{child.service.name} is not ready.")
        services_down.write(" ".join(down))

    def _stop_last_stage(self) -> None:
        stage = self._stages.pop()
        for child in stage:
            child.process.terminate()
        deadline = time.monotonic() + STOP_SECONDS
        for child in stage:
            child.reap(max(0, deadline - time.monotonic()))

    def _request_stop(self, *_: object) -> None:
        self._stop_requested = True

    def _request_pause(self, *_: object) -> None:
        self._pause_requested = True
