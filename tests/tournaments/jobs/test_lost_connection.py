"""A worker whose connection to PostgreSQL dies between two transactions."""

import psycopg
import pytest
from django.db import Error, transaction
from django.db.utils import ConnectionHandler
from environ import Env

from tournaments.postgresql import IDLE_TRANSACTION_MS


def test_it_connects_again_for_the_next_transaction(postgresql, django_db_blocker, monkeypatch):
    url = postgresql.new_database_url()
    options = {"ENGINE": "tournaments.postgresql", IDLE_TRANSACTION_MS: 30_000}
    worker = ConnectionHandler({"default": Env.db_url_config(url) | options})["default"]
    monkeypatch.setattr(transaction, "get_connection", lambda _=None: worker)
    with django_db_blocker.unblock(), psycopg.connect(url) as operator:
        worker.connect()
        operator.execute(
            "SELECT pg_terminate_backend(%s, 60000)", [worker.connection.info.backend_pid]
        )
        with pytest.raises(Error), transaction.atomic():
            pass
        with transaction.atomic(), worker.cursor() as cursor:
            assert cursor.execute("SELECT 1").fetchall() == [(1,)]
        worker.close()
