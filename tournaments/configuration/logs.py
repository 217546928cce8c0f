"""Removes from log lines the secret part of links to passwords, invitations and the like."""

import logging
import re

# Also as they are quoted in the `next` of a sign-in page. deploy/nginx.conf has the same list.
SECRET_IN_ADDRESS = re.compile(
    r"((?:/join|/reset/[\w-]+|invitation|/watch|/mail/confirm|/mail/stop)(?:[/=]|%2F)"
    r"|[?&](?:code|state)=)(?:[\w.:~-]|%(?!2F))+",
    re.IGNORECASE,
)


class RedactingHandler(logging.StreamHandler):  # type: ignore[type-arg]
    def format(self, record: logging.LogRecord) -> str:
        """Redacts the finished line, since a traceback or a field may have an address too."""
        return SECRET_IN_ADDRESS.sub(r"\1...", super().format(record))
