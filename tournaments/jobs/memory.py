"""This host's budget of memory for bots and builds, and each job's share of it.

Most bots use a small part of their limit, so a share follows what is measured. A job starts with a
small one, and takes more as its sandboxes grow. If no more is free, the job stops with no result.
Its next attempt waits for a larger share.
"""

import math
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager
from contextvars import ContextVar
from functools import cache, partial

import psutil
from django.conf import settings
from django.contrib.humanize.templatetags.humanize import ordinal

from engine.programs import Program
from engine.referee.affinity import default_matches_at_once
from engine.referee.cgroups import own_folders
from engine.sandbox.meter import Report, unmetered
from tournaments.jobs.memory_shares import Budget, Share

# What the arena's own processes take at work, with some to spare.
ARENA_MB = 420
WORKER_MB = 30  # for each match or table at once
SMALLEST_HOST_MB = 1024
SYSTEM_SHARE = 0.1  # of any memory beyond that
LEAST_BUDGET_MB = 128

FIRST_SHARE_MB = 64
MARGIN_MB = 32  # for what a sandbox may gain before it is next measured
STEP_MB = 16  # so that a growing bot seldom has to ask for more
WAIT_SECONDS = 0.1

_matches_at_once: int | None = None
_current: ContextVar["JobMeter | None"] = ContextVar("share", default=None)


class NotEnoughMemoryError(Exception):
    """A job's sandboxes need more memory than is free on this host. No bot is at fault."""

    def __init__(self, needed_mb: int, detail: str = "") -> None:
        problem = f"Its bots or their build need {needed_mb:,} MB of memory or more."
        super().__init__(f"{problem} {detail}".strip())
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
    with _budget().locked() as sizes:
        return any(size.wanted_mb for size in sizes.values())


@contextmanager
def share(needed_mb: int | None, waiting: Callable[[], None]) -> Iterator[None]:
    """Wait for a share, which covers the sandboxes that this thread starts in the block.

    `needed_mb` is what an earlier attempt had reached. `waiting` is called before each pause.
    """
    budget = _budget()
    if needed_mb and needed_mb > budget.total_mb:
        raise NotEnoughMemoryError(needed_mb)
    with budget.request(_starting_share_mb(needed_mb, budget.total_mb)) as own:
        while not own.try_to_start():
            waiting()
            time.sleep(WAIT_SECONDS)
        token = _current.set(JobMeter(own))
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


def meter(bot: Program | None) -> AbstractContextManager[Report]:
    """Counts a sandbox towards this thread's job. Outside a job, only small probes are run."""
    current = _current.get()
    return current.sandbox(bot) if current else unmetered(bot)


def list_bots(digests: Sequence[str]) -> None:
    """Gives the order of this thread's bots, so that an error can say which is the largest."""
    if current := _current.get():
        current.digests = digests


class JobMeter:
    """Grows a job's share with the measured memory of its sandboxes."""

    def __init__(self, job_share: Share) -> None:
        self.digests: Sequence[str] = ()
        self._share = job_share
        self._used: dict[object, tuple[int, str]] = {}  # each sandbox's bytes, and bot's digest

    @contextmanager
    def sandbox(self, bot: Program | None) -> Iterator[Report]:
        """Counts one sandbox. A bot's memory is kept for its next process; a build's is freed."""
        key, held_before = object(), self._share.held_mb
        try:
            yield partial(self._record, key, bot.digest if bot else "")
        finally:
            self._used.pop(key, None)
            if not bot:
                self._share.try_to_hold(held_before)

    def _record(self, key: object, digest: str, used: int) -> None:
        self._used[key] = used, digest
        needed_mb = math.ceil(sum(size for size, _ in self._used.values()) / 2**20) + MARGIN_MB
        if needed_mb > self._share.held_mb and not (
            self._share.try_to_hold(needed_mb + STEP_MB) or self._share.try_to_hold(needed_mb)
        ):
            raise NotEnoughMemoryError(needed_mb, self._largest_bot())

    def _largest_bot(self) -> str:
        """A sentence that gives its place, since a stored name would outlive its account."""
        used, digest = max(self._used.values())
        if digest not in self.digests:
            return ""
        return f"Its {ordinal(self.digests.index(digest) + 1)} bot uses most, {used >> 20:,} MB."


def _budget() -> Budget:
    return Budget(settings.DATA_FOLDER.path / "memory", budget_mb())
