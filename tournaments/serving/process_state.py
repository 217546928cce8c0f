"""What the supervisor and its forks tell each other, through memory that they share."""

import logging
import mmap
from dataclasses import dataclass, field

LONGEST_TEXT_BYTES = 1000


class SharedText:
    """A line of text in memory that stays shared when the process forks."""

    def __init__(self) -> None:
        self._memory = mmap.mmap(-1, LONGEST_TEXT_BYTES)

    def write(self, text: str) -> None:
        encoded = text.encode(errors="replace")[:LONGEST_TEXT_BYTES]
        self._memory[:] = encoded.ljust(LONGEST_TEXT_BYTES, b"\0")

    def read(self) -> str:
        return self._memory[:].rstrip(b"\0").decode(errors="replace")


@dataclass(frozen=True)
class ProcessState:
    """A service writes these, and the supervisor reads them."""

    ready: SharedText = field(default_factory=SharedText)
    fatal_error: SharedText = field(default_factory=SharedText)
    lost_process: SharedText = field(
        default_factory=SharedText
    )  # how one of a worker's pool has ended
    wants_replacement: SharedText = field(default_factory=SharedText)
    heartbeat: SharedText = field(default_factory=SharedText)  # the supervisor clears it


# The services that are not ready or keep crashing, as the supervisor last saw them.
services_down = SharedText()
_own = ProcessState()


class _KeepFatalError(logging.Handler):
    """Passes on a critical error. Celery logs the one that stops it, and then returns normally."""

    def emit(self, record: logging.LogRecord) -> None:
        error = record.exc_info and record.exc_info[1]
        _own.fatal_error.write(f"{type(error).__name__}: {error}" if error else record.getMessage())


def use_state(state: ProcessState) -> None:
    """Has this process report through that state."""
    global _own
    _own = state
    logging.getLogger().addHandler(_KeepFatalError(logging.CRITICAL))


def report_ready() -> None:
    _own.ready.write("yes")


def send_heartbeat() -> None:
    """Says that this process is not hung. From the first call on, it is killed if they stop."""
    _own.heartbeat.write("yes")


def ask_for_replacement() -> None:
    """Says that this process is about to end on purpose, and that a new fork should take over."""
    _own.wants_replacement.write("yes")


def report_lost_process(how: str) -> None:
    _own.lost_process.write(how)
