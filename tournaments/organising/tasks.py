from tournaments.celery import app
from tournaments.organising.erasing import delete_erased_rows


@app.task
def finish_erasing() -> None:
    delete_erased_rows()
