"""What the supervisor and its copies tell each other, through memory that they share."""

import logging
import mmap
from dataclasses import dataclass, field

LONGEST_NOTE_BYTES = 1000


class Note:
    """A line of text that stays shared when the process forks."""

    def __init__(self) -> None:
        self._memory = mmap.mmap(-1, LONGEST_NOTE_BYTES)

    def write(self, text: str) -> None:
        encoded = text.encode(errors="replace")[:LONGEST_NOTE_BYTES]
        self._memory[:] = encoded.ljust(LONGEST_NOTE_BYTES, b"\0")

    def read(self) -> str:
        return self._memory[:].rstrip(b"\0").decode(errors="replace")


@dataclass(frozen=True)
class ProcessState:
    """A service writes these, and the supervisor reads them."""

    ready: Note = field(default_factory=Note)
    fatal_error: Note = field(default_factory=Note)
    lost_process: Note = field(default_factory=Note)  # how one of a worker's pool has ended
    wants_renewal: Note = field(default_factory=Note)
    heartbeat: Note = field(default_factory=Note)  # the supervisor clears it


# The services that are not ready or keep crashing, as the supervisor last saw them.
services_down = Note()
_own = ProcessState()


class _KeepFatalError(logging.Handler):
    """Celery logs the error that stops it, and then returns as if all were well."""

    def emit(self, record: logging.LogRecord) -> None:
        error = record.exc_info and record.exc_info[1]
        _own.fatal_error.write(f"{type(error).__name__}: {error}" if error else record.getMessage())


def adopt(state: ProcessState) -> None:
    """Makes them those of this process."""
    global _own
    _own = state
    logging.getLogger().addHandler(_KeepFatalError(logging.CRITICAL))


def say_ready() -> None:
    _own.ready.write("yes")


def send_heartbeat() -> None:
    """Says that this process is not hung. From the first call on, it is killed if they stop."""
    _own.heartbeat.write("yes")


def ask_for_renewal() -> None:
    """This process is about to end in good order, so that a new fork can take over."""
    _own.wants_renewal.write("yes")


def say_process_lost(how: str) -> None:
    _own.lost_process.write(how)
