"""A host's side of `arena restore`: it stands aside, and comes back with new processes."""

import os
import signal
import time
from contextlib import suppress
from datetime import datetime
from functools import partial

from django.db import Error, connection

from tournaments.backup.pausing import is_restoring, tables_made_at
from tournaments.serving.process_state import say_ready
from tournaments.serving.supervisor import PAUSE_SIGNAL, Routine

LOOK_SECONDS = 1


def watch() -> Routine:
    """A process of its own, so that a database that hangs cannot hang the supervisor."""
    look_out = partial(_pause_at_a_restore, os.getpid(), tables_made_at())
    return Routine("The watch for a restore", "arena-watch", look_out)


def is_under_way() -> bool:
    """As a host starts, when a database that does not answer is an error and no reason to wait."""
    with suppress(Error, OSError):
        return is_restoring()
    return False


def is_over() -> bool:
    """It leaves no connection open, which the restore would wait for."""
    with suppress(Error):
        try:
            if not is_restoring():
                return True
        finally:
            connection.close()
    time.sleep(LOOK_SECONDS)
    return False


def is_outdated(made_at: datetime) -> bool:
    """Whether the tables that were made then are replaced, or about to be."""
    try:
        return is_restoring() or tables_made_at() != made_at
    except Error:  # an outage, which the other processes tell of
        connection.close()
        return False


def _pause_at_a_restore(supervisor: int, made_at: datetime) -> None:
    say_ready()
    while not is_outdated(made_at):
        time.sleep(LOOK_SECONDS)
    os.kill(supervisor, PAUSE_SIGNAL)
    signal.pause()
