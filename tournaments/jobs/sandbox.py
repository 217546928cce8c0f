"""The one way in which the service runs a bot."""

import logging
import socket
import time
from functools import cache

from django.conf import settings
from django.db.models.functions import Now

from engine.sandbox import Sandbox, SandboxError
from tournaments.jobs.models import Host

logger = logging.getLogger(__name__)

RECHECK_SECONDS = 30


@cache
def sandbox() -> Sandbox:
    return Sandbox(hidden=[settings.DATA_FOLDER.path])


def wait_for_sandbox() -> None:
    """Return once this host can run bots safely. Until then, tell the log and the site why not."""
    while True:
        try:
            sandbox().check()
        except SandboxError as error:
            logger.error("This worker runs nothing. %s %s", error.problem, error.cure)
            _report(error.problem, error.cure)
            time.sleep(RECHECK_SECONDS)
        else:
            _report(problem="", cure="")
            return


def _report(problem: str, cure: str) -> None:
    Host.objects.update_or_create(
        name=socket.gethostname(), defaults={"problem": problem, "cure": cure, "reported_at": Now()}
    )
