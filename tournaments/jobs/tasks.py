from tournaments.celery import app
from tournaments.jobs import messages


@app.task
def sweep() -> None:
    messages.sweep()
