"""The process that mails notices. Only an arena with a mail server has it."""

import logging
import time

from django.db import Error, connection

from tournaments.notices.mailing import mail_due_notices
from tournaments.serving.process_state import report_ready

logger = logging.getLogger(__name__)

PAUSE_SECONDS = 10
PAUSE_SECONDS_AFTER_A_FAILURE = 60


def keep_mailing() -> None:
    report_ready()
    while True:
        pause = PAUSE_SECONDS
        try:
            while mail_due_notices():
                pass
        except (OSError, Error) as error:  # smtplib's errors are among the first
            logger.error("Notices wait to be mailed. Check ARENA_MAIL_URL: %s", error)
            pause = PAUSE_SECONDS_AFTER_A_FAILURE
        connection.close()
        time.sleep(pause)
