"""The database backend. Django looks for it under this module's name."""

from django.db import Error
from django.db.backends.postgresql import base
from django.db.backends.utils import CursorWrapper
from psycopg.pq import TransactionStatus

from tournaments.postgresql import IDLE_TRANSACTION_MS


class DatabaseWrapper(base.DatabaseWrapper):
    def is_pooled(self) -> bool:
        """Whether a pooler is in between. A pooler gives its client a made-up process id."""
        with self.cursor() as cursor:
            cursor.execute("SELECT pg_backend_pid()")
            return bool(cursor.fetchone()[0] != self.connection.info.backend_pid)

    def chunked_cursor(self) -> CursorWrapper:
        """The cursor of `QuerySet.iterator()`. It stays on the server wherever that is safe."""
        if self.is_pooled() and self.connection.info.transaction_status == TransactionStatus.IDLE:
            return self.cursor()
        return super().chunked_cursor()

    def set_autocommit(
        self, autocommit: bool, force_begin_transaction_with_broken_autocommit: bool = False
    ) -> None:
        """Sets the idle timeout in each transaction: a pooler refuses one for the connection."""
        super().set_autocommit(autocommit, force_begin_transaction_with_broken_autocommit)
        if not autocommit and (ms := self.settings_dict.get(IDLE_TRANSACTION_MS)):
            try:
                with self.wrap_database_errors:
                    self.connection.execute(f"SET LOCAL idle_in_transaction_session_timeout = {ms}")
            except Error:
                self.close()  # or Django would take each later `atomic` for part of this one
                raise
