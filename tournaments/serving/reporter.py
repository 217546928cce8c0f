"""The process that keeps telling the site which languages this host has."""

import logging
import time

from django.db import DatabaseError, connection

from engine.sandbox import HostError
from tournaments.jobs.sandbox import RECHECK_SECONDS, wait_for_sandbox
from tournaments.jobs.toolchains import report_languages

logger = logging.getLogger(__name__)


def keep_reporting() -> None:
    while True:
        try:
            wait_for_sandbox()
            report_languages()
        except (DatabaseError, HostError) as error:
            logger.warning("Could not report this host's languages: %s", error)
        connection.close()
        time.sleep(RECHECK_SECONDS)
