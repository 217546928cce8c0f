from tournaments.celery import app
from tournaments.jobs.leases import work_on
from tournaments.jobs.queues import Queue
from tournaments.submissions.checks import check
from tournaments.submissions.models import Submission


@app.task(name=Queue.CHECKS.value)
def check_submission(submission_id: int) -> None:
    work_on(Submission, submission_id, check)
