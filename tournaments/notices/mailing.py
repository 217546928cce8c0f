"""Mailing notices. It has a process of its own, so a dead mail server delays nothing else."""

import logging
from datetime import timedelta
from smtplib import SMTPRecipientsRefused, SMTPResponseException, SMTPSenderRefused

from django.conf import settings
from django.core.mail import EmailMessage, get_connection
from django.template.loader import render_to_string
from django.utils import timezone

from tournaments.notices.inbox import notices_of
from tournaments.notices.models import Notice
from tournaments.notices.subscribing import kinds_of, own_address
from tournaments.spaces.current import everywhere

logger = logging.getLogger(__name__)

MAILS_AT_ONCE = 50  # servers limit the mails of one connection
RETRY_AFTER = timedelta(minutes=10)
STALE_AFTER = timedelta(days=1)


@everywhere()
def mail_due_notices() -> bool:
    """Mail some of the notices that are due, and say whether more are waiting.

    Raises OSError if the mail server fails.
    """
    due = Notice.objects.filter(mail_at__lte=timezone.now()).order_by("mail_at", "pk")
    notices = list(due.select_related("space", "announcement")[:MAILS_AT_ONCE])
    if not notices:
        return False
    with get_connection() as server:  # first, so that no notice is claimed while it is down
        for notice in notices:
            message = _message(notice)
            # Claimed before it is sent: a crash between the two loses a mail, and repeats none.
            if not due.filter(pk=notice.pk).update(mail_at=None) or not message:
                continue
            try:
                server.send_messages([message])
            except (SMTPRecipientsRefused, SMTPResponseException, ValueError) as error:
                logger.warning("Could not mail %s a notice: %s", notice.player, error)
                if _may_pass(error):
                    later = timezone.now() + RETRY_AFTER
                    Notice.objects.filter(pk=notice.pk).update(mail_at=later)
                    return False  # the server may have hung up
    return len(notices) == MAILS_AT_ONCE


def _message(notice: Notice) -> EmailMessage | None:
    """None if the player no longer wants or needs it."""
    player = notice.player
    address = own_address(player)
    is_wanted = player.is_active and address and notice.kind in kinds_of(player)
    is_fresh = timezone.now() - notice.created_at < STALE_AFTER
    if not (is_wanted and is_fresh and notices_of(player).filter(pk=notice.pk, is_read=False)):
        return None
    stop = settings.PUBLIC_URL + player.subscription.stop_path
    context = {"notice": notice, "link": settings.PUBLIC_URL + notice.path, "stop": stop}
    return EmailMessage(
        " ".join(f"[{notice.space}] {notice.text}".split()),
        render_to_string("notices/mail.txt", context),
        to=[address],
        headers={"List-Unsubscribe": f"<{stop}>", "Auto-Submitted": "auto-generated"},
    )


def _may_pass(error: Exception) -> bool:
    """Whether the server refused the mail only for now."""
    if isinstance(error, SMTPSenderRefused):  # the operator can mend that
        return True
    if isinstance(error, SMTPRecipientsRefused):
        return all(code < 500 for code, _ in error.recipients.values())
    return isinstance(error, SMTPResponseException) and error.smtp_code < 500
