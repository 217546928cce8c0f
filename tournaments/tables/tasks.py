from tournaments.celery import app
from tournaments.jobs.leases import work_on
from tournaments.jobs.queues import Queue
from tournaments.tables import notifications
from tournaments.tables.models import Table
from tournaments.tables.worker import run_bots


@app.task(name=Queue.TABLES.value)
def run_table(table_id: int) -> None:
    # Listening starts before the claim, so a running table with no listener has lost its worker.
    with notifications.listening(table_id) as wait:
        work_on(Table, table_id, lambda lease: run_bots(lease, wait))
