"""A running bot as the referee sees it, on any system: three streams, a pause and its meters."""

from contextlib import AbstractContextManager
from enum import Enum, auto
from typing import Protocol

from engine.programs import Program

HEAP_SHARE = 0.75  # of a bot's memory, for a runtime that collects garbage; the rest is its own


class Activity(Enum):
    RUNNABLE = auto()  # some thread is computing, or waiting for a core or a disk
    READING = auto()  # every thread is waiting for a pipe
    LISTENING = auto()  # it may be waiting for more input, or for something else
    ASLEEP = auto()


class Process(Protocol):
    """No call waits for longer than the milliseconds that it is given."""

    def send(self, data: bytes) -> bytes:
        """Write as much as the bot's input takes, and return the rest."""

    def unread(self) -> int:
        """How much of what was sent the bot is known not to have read."""

    def close_input(self) -> None: ...

    def prompt_output(self, ms: int, size: int) -> bytes | None:
        """A short cut: the output, if that alone comes. None if the time passed in silence."""

    def wait(self, ms: int, for_room: bool = False) -> bool:
        """Wait for output, log text or the bot's end, and tell whether it has ended.

        With `for_room`, room in the bot's input ends the wait too.
        """

    def wait_for_output(self, ms: int) -> None: ...

    def wait_for_exit(self, ms: int) -> bool: ...

    def read_output(self, size: int) -> bytes: ...

    def read_log(self) -> bytes: ...

    def pause(self) -> None: ...

    def resume(self) -> None: ...

    def cpu_ns(self) -> int: ...

    def memory_bytes(self) -> int: ...

    def activity(self) -> Activity: ...

    def exit_code(self) -> int:
        """How it ended, once it has: its exit status, or minus the signal that killed it."""


class Launcher(Protocol):
    def launch(self, program: Program, memory_mb: int) -> AbstractContextManager[Process]:
        """Start a program, or raise HostError. Leaving the context kills it and all it made."""


def run_command(
    program: Program, memory_mb: int, folder: str, build: str, kit: str
) -> tuple[list[str], dict[str, str]]:
    """The command and environment that start a program, given where its parts are."""
    if program.definition.build and not program.build:
        raise ValueError(f"A {program.definition.title} program must be built before it is run.")
    places = {"entry": f"{folder}/{program.entry}", "build": build, "kit": kit}
    return program.command({**places, "heap_mb": str(int(memory_mb * HEAP_SHARE))})
