"""The one way in which the service runs a bot."""

import sys
import threading
import time
from functools import cache

from django.conf import settings

from engine.building.installing import installed
from engine.sandbox import Sandbox, SandboxError
from tournaments.jobs import memory

RECHECK_SECONDS = 30

# Set until this process has seen the sandbox work, and again whenever it has failed to start.
needs_check = threading.Event()
needs_check.set()


@cache
def sandbox() -> Sandbox:
    """The first call installs ARENA_PACKAGES if this host lacks them, or raises HostError."""
    data = settings.DATA_FOLDER.path
    packages = installed(
        settings.PACKAGES, data / "packages", lambda step: print(f"{step}…", file=sys.stderr)
    )
    return Sandbox(hidden=[data], meter=memory.meter, packages=packages)


def wait_for_sandbox() -> None:
    """Return once this host can run bots. A broken one would fail every job in the queue."""
    while needs_check.is_set():
        try:
            sandbox().check()
        except SandboxError:
            time.sleep(RECHECK_SECONDS)
        else:
            needs_check.clear()
