from tournaments.celery import app
from tournaments.jobs.leases import work_on
from tournaments.jobs.queues import Queue
from tournaments.ladders.scheduling import top_up
from tournaments.similarity.models import Step
from tournaments.similarity.steps import do_step
from tournaments.similarity.turns import release_steps


@app.task(name=Queue.SIMILARITY.value)
def work_on_report(step_id: int) -> None:
    work_on(Step, step_id, do_step)
    top_up()  # first, so that a worker counts as free only if no match wants it
    release_steps()


@app.task
def tend_reports() -> None:
    release_steps()
