from tournaments.celery import app
from tournaments.jobs.leases import work_on
from tournaments.jobs.queues import Queue
from tournaments.tables import bell
from tournaments.tables.models import Table
from tournaments.tables.sitting import sit


@app.task(name=Queue.TABLES.value)
def sit_at_table(table_id: int) -> None:
    # Listening starts before the claim, so a running table with no listener has lost its worker.
    with bell.listening(table_id) as wait:
        work_on(Table, table_id, lambda lease: sit(lease, wait))
