"""Behind PgBouncer in transaction mode, where nothing lasts from one transaction to the next."""

import re
from datetime import timedelta
from pathlib import Path

import environ
import psycopg
import pytest
from django.db import connection, connections, transaction
from django.db.migrations.recorder import MigrationRecorder
from django.db.utils import ConnectionHandler

from tests.support.pgbouncer import pooled
from tournaments.backup import pausing
from tournaments.jobs import memory
from tournaments.postgresql import end_idle_transactions
from tournaments.serving import diagnosis
from tournaments.storage import migrating

LOCKS = """
SELECT count(*) FROM pg_locks JOIN pg_database ON oid = database
WHERE locktype = 'advisory' AND datname = current_database()
"""


@pytest.fixture
def connect(django_db_blocker, monkeypatch):
    """Points this thread's `connection` at an address."""
    usual = connections["default"]

    def to(url):
        database = environ.Env.db_url_config(url, engine="tournaments.postgresql")
        database["OPTIONS"]["application_name"] = "monkey-arena"
        handler = ConnectionHandler({"default": database})
        monkeypatch.setattr(connections, "settings", handler.settings)
        connections["default"] = handler["default"]

    with django_db_blocker.unblock():
        yield to
        connection.close()
    connections["default"] = usual


@pytest.fixture
def url(postgresql, connect):
    with pooled(postgresql) as url:
        connect(url)
        yield url


def ask(url, question):
    with psycopg.connect(url) as other:
        return other.execute(question).fetchone()[0]


def test_the_lock_for_migrating_is_held_and_then_freed(url):
    with migrating.setup_lock():
        MigrationRecorder(connection).ensure_schema()
        assert not ask(url, f"SELECT pg_try_advisory_xact_lock({migrating.ADVISORY_LOCK})")
    assert ask(url, LOCKS) == 0


def test_rows_can_be_read_in_chunks_as_a_fit_reads_them(url):
    recorder = MigrationRecorder(connection)
    for name in "abcde":
        recorder.record_applied("app", name)
    names = recorder.migration_qs.order_by("name").values_list("name", flat=True)
    assert "".join(names.iterator(chunk_size=2)) == "abcde"
    with transaction.atomic():  # as a backup does, which must not hold a whole table in memory
        assert connection.chunked_cursor().name


def test_a_workers_idle_transaction_is_ended_and_nobody_elses(url):
    end_idle_transactions(after=timedelta(seconds=30))
    with transaction.atomic():
        assert pausing._ask("SHOW idle_in_transaction_session_timeout") == "30s"
    assert {ask(url, "SHOW idle_in_transaction_session_timeout") for _ in range(8)} == {"0"}


def test_a_restore_is_seen_while_it_lasts_and_cuts_off_an_open_transaction(url, monkeypatch):
    monkeypatch.setattr(pausing, "PATIENCE_SECONDS", 0.2)
    frozen = psycopg.connect(url, application_name="monkey-arena")
    frozen.execute("SELECT 1")
    with pausing.sole_transaction():
        assert not ask(url, f"SELECT pg_try_advisory_xact_lock_shared({pausing.ADVISORY_LOCK})")
        with pytest.raises(psycopg.OperationalError):
            frozen.execute("SELECT 1")
    assert not pausing.is_restoring()
    assert ask(url, LOCKS) == 0


def test_a_large_host_needs_a_pooler_or_more_connections_as_compose_gives(
    url, postgresql, connect, monkeypatch
):
    monkeypatch.setattr(memory, "matches_at_once", lambda: 256)
    assert diagnosis._database().ok
    connection.close()
    connect(postgresql.new_database_url())
    assert "max_connections" in diagnosis._database().cure
    compose = (Path(__file__).parents[2] / "deploy/compose.yaml").read_text()
    assert int(re.search(r"max_connections=\D*(\d+)", compose)[1]) > diagnosis.connections_needed()
