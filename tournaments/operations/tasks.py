from tournaments.celery import app
from tournaments.jobs.hosts import forget_silent_hosts
from tournaments.operations.retention import prune


@app.task
def tidy() -> None:
    prune()
    forget_silent_hosts()
