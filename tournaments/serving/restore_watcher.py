"""Notices `arena restore`, for which a host stops its services and then starts new ones."""

import os
import signal
import time
from contextlib import suppress
from datetime import datetime
from functools import partial

from django.db import Error, connection

from tournaments.backup.pausing import is_restoring, tables_made_at
from tournaments.serving.process_state import report_ready
from tournaments.serving.supervisor import PAUSE_SIGNAL, ForkedService

POLL_SECONDS = 1


def service() -> ForkedService:
    """The watcher as a process of its own, so that a hung database cannot hang the supervisor."""
    watch = partial(_pause_at_a_restore, os.getpid(), tables_made_at())
    return ForkedService("The watch for a restore", "arena-watch", watch)


def is_under_way() -> bool:
    """Whether a restore is running. A database that does not answer is no reason to wait."""
    with suppress(Error, OSError):
        return is_restoring()
    return False


def is_over() -> bool:
    """Whether the restore has ended; if not, it pauses for a moment.

    It leaves no connection open, since the restore would wait for that.
    """
    with suppress(Error):
        try:
            if not is_restoring():
                return True
        finally:
            connection.close()
    time.sleep(POLL_SECONDS)
    return False


def is_outdated(made_at: datetime) -> bool:
    """Whether the database that was set up at that time is replaced, or about to be."""
    try:
        return is_restoring() or tables_made_at() != made_at
    except Error:  # an outage, which the other processes tell of
        connection.close()
        return False


def _pause_at_a_restore(supervisor: int, made_at: datetime) -> None:
    report_ready()
    while not is_outdated(made_at):
        time.sleep(POLL_SECONDS)
    os.kill(supervisor, PAUSE_SIGNAL)
    signal.pause()
