"""The process that keeps telling the site whether this host can run bots, and in what languages."""

import logging
import time
from contextlib import suppress

from django.db import Error, connection
from redis import RedisError

from engine.sandbox import HostError, SandboxError
from tournaments.jobs import hosts
from tournaments.jobs.sandbox import RECHECK_SECONDS, sandbox
from tournaments.jobs.toolchains import report_languages
from tournaments.serving.process_state import report_ready

logger = logging.getLogger(__name__)


def keep_reporting(matches_at_once: int) -> None:
    report_ready()
    try:
        while True:
            try:
                _report(matches_at_once)
            except (Error, HostError) as error:
                logger.warning("Could not report on this host: %s", error)
            connection.close()
            time.sleep(RECHECK_SECONDS)
    except SystemExit:
        connection.close()  # the signal may have come in the middle of a query
        with suppress(Error, RedisError):
            hosts.leave()


def _report(matches_at_once: int) -> None:
    try:
        sandbox().check()
    except SandboxError as error:
        logger.error("This worker runs nothing. %s %s", error.problem, error.cure)
        hosts.report(matches_at_once=matches_at_once, problem=error.problem, cure=error.cure)
    else:
        hosts.report(matches_at_once=matches_at_once, problem="", cure="")
        report_languages()
