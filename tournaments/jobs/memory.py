"""This host's budget of memory for bots and builds, and each job's share of it.

Most bots use a small part of their limit, so a share follows what is measured. A job starts with a
small one, and takes more as its sandboxes grow. If no more is free, the job stops with no result.
Its next attempt waits for a larger share.
"""

import math
import time
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager
from contextvars import ContextVar
from functools import cache, partial

import psutil
from django.conf import settings

from engine.referee.affinity import default_matches_at_once
from engine.referee.cgroups import own_folders
from engine.sandbox.meter import Report, unmetered
from tournaments.jobs.memory_ledger import Account, Ledger

# What the arena's own processes take at work, with room to spare.
ARENA_MB = 420
WORKER_MB = 30  # for each match or table at once
SMALLEST_HOST_MB = 1024
SYSTEM_SHARE = 0.1  # of any memory beyond that
LEAST_BUDGET_MB = 128

FIRST_SHARE_MB = 64
MARGIN_MB = 32  # for what a sandbox may gain before it is next measured
STEP_MB = 16  # so that a growing bot seldom has to ask the ledger
WAIT_SECONDS = 0.1

_matches_at_once: int | None = None
_current: ContextVar["Share | None"] = ContextVar("share", default=None)


class OutOfRoomError(Exception):
    """A job's sandboxes need more memory than is free on this host. No bot is at fault."""

    def __init__(self, needed_mb: int) -> None:
        super().__init__(f"Its bots or their build need {needed_mb:,} MB of memory or more.")
        self.needed_mb = needed_mb


@cache
def host_mb() -> int:
    """The machine's memory, or the lowest limit of the cgroups that hold this process."""
    names = ("memory.max", "memory.high", "memory.limit_in_bytes")
    files = [folder / name for folder in own_folders("memory") for name in names]
    texts = [file.read_text().strip() for file in files if file.exists()]
    return min([psutil.virtual_memory().total, *map(int, filter(str.isdecimal, texts))]) >> 20


def most_matches_at_once() -> int:
    """As many as leave each match its first share."""
    return max(1, (_usable_mb() - _arena_mb(matches=0)) // (WORKER_MB + FIRST_SHARE_MB))


def plan_for(matches: int) -> None:
    """Say how many match workers this host has, before they are forked."""
    global _matches_at_once
    _matches_at_once = matches


def matches_at_once() -> int:
    """As planned, or else this host's default."""
    return _matches_at_once or min(default_matches_at_once(), most_matches_at_once())


def arena_mb() -> int:
    """What the arena's own processes need on this host."""
    return _arena_mb(matches_at_once())


def _usable_mb() -> int:
    return host_mb() - int(max(0, host_mb() - SMALLEST_HOST_MB) * SYSTEM_SHARE)


def _arena_mb(matches: int) -> int:
    return ARENA_MB + WORKER_MB * (matches + settings.TABLES_AT_ONCE)


def budget_mb() -> int:
    """What all of this host's bots and builds may use together."""
    return settings.BOT_MEMORY_MB or max(_usable_mb() - arena_mb(), LEAST_BUDGET_MB)


def is_wanted() -> bool:
    """Whether a job on this host is waiting for memory."""
    with _ledger().locked() as entries:
        return any(entry.wanted_mb for entry in entries.values())


@contextmanager
def share(needed_mb: int | None, waiting: Callable[[], None]) -> Iterator[None]:
    """Wait for a share, which covers the sandboxes that this thread starts in the block.

    `needed_mb` is what an earlier attempt had reached. `waiting` is called before each pause.
    """
    ledger = _ledger()
    if needed_mb and needed_mb > ledger.budget_mb:
        raise OutOfRoomError(needed_mb)
    with ledger.account(_starting_share_mb(needed_mb, ledger.budget_mb)) as account:
        while not account.try_to_start():
            waiting()
            time.sleep(WAIT_SECONDS)
        token = _current.set(Share(account))
        try:
            yield
        finally:
            _current.reset(token)


def _starting_share_mb(needed_mb: int | None, budget_mb: int) -> int:
    """Twice what was needed, but leaving a first share free unless the job is known to need it.

    Otherwise each upload and each person's game would wait for the end of one large match.
    """
    if not needed_mb:
        return FIRST_SHARE_MB
    most_mb = budget_mb - FIRST_SHARE_MB
    return min(2 * needed_mb, most_mb) if needed_mb <= most_mb else budget_mb


def meter(*, is_bot: bool) -> AbstractContextManager[Report]:
    """Outside a job, sandboxes only run the host's own small probes."""
    current = _current.get()
    return current.sandbox(is_bot) if current else unmetered(is_bot=is_bot)


class Share:
    def __init__(self, account: Account) -> None:
        self._account = account
        self._used: dict[object, int] = {}  # the bytes of each sandbox

    @contextmanager
    def sandbox(self, is_bot: bool) -> Iterator[Report]:
        """What a bot took is kept for its next process. What a build took is given back."""
        key, held_before = object(), self._account.held_mb
        try:
            yield partial(self._note, key)
        finally:
            self._used.pop(key, None)
            if not is_bot:
                self._account.try_to_hold(held_before)

    def _note(self, key: object, used: int) -> None:
        self._used[key] = used
        needed_mb = math.ceil(sum(self._used.values()) / 2**20) + MARGIN_MB
        if needed_mb > self._account.held_mb and not (
            self._account.try_to_hold(needed_mb + STEP_MB) or self._account.try_to_hold(needed_mb)
        ):
            raise OutOfRoomError(needed_mb)


def _ledger() -> Ledger:
    return Ledger(settings.DATA_FOLDER.path / "memory", budget_mb())
