"""How the owner of several sandboxes learns what memory they use."""

from collections.abc import Callable
from contextlib import AbstractContextManager, nullcontext
from typing import Protocol

from engine.programs import Program

Report = Callable[[int], None]  # takes the bytes that one sandbox uses now


class Meter(Protocol):
    def __call__(self, bot: Program | None) -> AbstractContextManager[Report]:
        """A block that lasts as long as one sandbox, which runs that bot or else a build.

        Each measurement that is within the sandbox's own limit is reported. Whatever the report
        raises reaches the sandbox's caller, and so ends the sandbox.
        """


def unmetered(bot: Program | None) -> AbstractContextManager[Report]:
    return nullcontext(lambda _: None)
