"""A worker that stays at a table, here in a thread."""

from concurrent.futures import ThreadPoolExecutor

import pytest
from django.db import connection

from tests.support.waiting import eventually
from tests.tournaments.tables.test_playing import end_turn
from tournaments.jobs.queues import Queue
from tournaments.tables import playing
from tournaments.tables import worker as table_worker
from tournaments.tables.tasks import run_table

pytestmark = pytest.mark.django_db(transaction=True)


@pytest.fixture
def held(new_table, redis, monkeypatch):
    """A table, and the worker that has just moved its bots."""

    def work():
        try:
            run_table(table.pk)
        finally:
            connection.close()

    table = new_table()
    monkeypatch.setattr(table_worker, "IDLE_SECONDS", 150)
    redis.delete(Queue.TABLES.value)  # the message that this worker has taken
    with ThreadPoolExecutor(1) as pool:
        worker = pool.submit(work)
        eventually(lambda: table.row.filter(status="running").exists())
        take_turn(table)
        yield table, worker
        playing.abandon(table)


def take_turn(table):
    table.refresh_from_db()
    end_turn(table)
    playing.follow(table, table.moves + 1)
    eventually(lambda: not table.bots_to_move(table.row.get().state()))


def test_one_worker_holds_the_bots_from_turn_to_turn_until_the_table_is_abandoned(held):
    table, worker = held
    lease = table.row.get().lease
    take_turn(table)
    assert table.row.get().lease == lease is not None
    playing.abandon(table)
    worker.result(120)


def test_a_worker_makes_way_for_another_table_while_its_person_thinks(held, new_table):
    table, worker = held
    new_table()
    worker.result(120)
    assert table.row.get().status == "done"
