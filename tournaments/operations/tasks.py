from tournaments.brackets.entry.deadlines import remind
from tournaments.brackets.reports.kept_names import erase_expired_names
from tournaments.celery import app
from tournaments.jobs.hosts import forget_silent_hosts
from tournaments.notices.inbox import forget_old_notices
from tournaments.operations.retention import prune
from tournaments.spaces.current import everywhere


@app.task
@everywhere()
def tidy(retention_days: int, retention_mb: int) -> None:
    prune(retention_days, retention_mb)
    forget_silent_hosts()
    erase_expired_names()
    forget_old_notices()


@app.task
def remind_of_deadlines() -> None:
    remind()
