"""The Celery app. It only carries messages: what is to be done stands in the database."""

from celery import Celery
from django.conf import settings

from tournaments.jobs.queues import CHORES

CHORE_SECONDS = {
    "tournaments.jobs.tasks.sweep": 5,
    "tournaments.brackets.tasks.start_tournaments": 2,
    "tournaments.ladders.tasks.tend_ladders": 2,
}

app = Celery("arena")
app.conf.update(
    broker_url=settings.REDIS_URL.replace("unix://", "redis+socket://", 1),
    broker_connection_max_retries=None,
    # A worker empties its first queue before it looks at its second.
    broker_transport_options={"queue_order_strategy": "priority", "socket_connect_timeout": 2},
    task_default_queue=CHORES,
    task_ignore_result=True,
    task_publish_retry=False,  # the sweep sends again, so no request waits for Redis
    # Together these keep a busy process from reserving a job that an idle one could take.
    task_acks_late=True,
    worker_prefetch_multiplier=1,
    worker_cancel_long_running_tasks_on_connection_loss=False,
    worker_enable_remote_control=False,
    worker_hijack_root_logger=False,
    beat_scheduler="celery.beat:Scheduler",
    beat_schedule={
        task: {"task": task, "schedule": seconds, "options": {"expires": seconds * 2}}
        for task, seconds in CHORE_SECONDS.items()
    },
)
app.autodiscover_tasks()
