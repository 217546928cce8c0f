"""Telling a failure of the arena's own services from a failure of the job in hand."""

import errno
import sqlite3

import django.db
import kombu.exceptions
import psycopg
import redis

FULL_DISK = {errno.ENOSPC, errno.EDQUOT}
SQLITE_TROUBLE = {
    sqlite3.SQLITE_BUSY,
    sqlite3.SQLITE_CANTOPEN,
    sqlite3.SQLITE_FULL,
    sqlite3.SQLITE_IOERR,
    sqlite3.SQLITE_READONLY,
}
# How PostgreSQL's codes begin for: a lost connection, a read-only server, a transaction left idle,
# a deadlock, a lack of space or memory, a shutdown, and a failing disk.
POSTGRESQL_TROUBLE = ("08", "25006", "25P03", "40", "53", "57P", "58")


def is_outage(error: BaseException | None) -> bool:
    """Whether any other job would have met this error too."""
    match error:
        case None:
            return False
        case OSError() if error.errno in FULL_DISK:
            return True
        case sqlite3.OperationalError():
            return error.sqlite_errorcode & 0xFF in SQLITE_TROUBLE  # the rest is a finer code
        case psycopg.Error(sqlstate=str(code)):
            return code.startswith(POSTGRESQL_TROUBLE)
        case psycopg.OperationalError() | psycopg.InterfaceError() | django.db.InterfaceError():
            return True  # the connection is gone
        case redis.RedisError() | kombu.exceptions.OperationalError():
            return True
    return is_outage(error.__cause__ or error.__context__)
