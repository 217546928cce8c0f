"""PostgreSQL, also behind a pooler such as PgBouncer.

A pooler may give each transaction another of the server's sessions. So nothing may be left in a
session between transactions: no lock, cursor, setting or prepared statement.
"""

from datetime import timedelta

from django.db import DEFAULT_DB_ALIAS, connections

IDLE_TRANSACTION_MS = "IDLE_TRANSACTION_MS"


def end_idle_transactions(after: timedelta) -> None:
    """Have the server end any transaction that this process, or a fork of it, leaves idle."""
    connections.settings[DEFAULT_DB_ALIAS][IDLE_TRANSACTION_MS] = after // timedelta(milliseconds=1)
