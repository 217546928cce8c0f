"""The Celery app. It only carries messages: what is to be done stands in the database."""

import logging
from typing import Any

from celery import Celery, Task
from django.conf import settings
from django.db import close_old_connections

from tournaments.configuration.redis_url import broker
from tournaments.jobs.outages import is_outage
from tournaments.jobs.queues import CHORES

logger = logging.getLogger(__name__)

BROKER = broker(settings.REDIS_URL)
CHORE_SECONDS = {
    "tournaments.jobs.tasks.sweep": 5,
    "tournaments.brackets.tasks.start_tournaments": 2,
    "tournaments.brackets.tasks.mark_later_uploads": 5,
    "tournaments.ladders.tasks.tend_ladders": 2,
    "tournaments.ladders.tasks.check_rosters": 30,
    "tournaments.similarity.tasks.tend_reports": 2,
    "tournaments.reviews.tasks.tend_reviews": 2,
    "tournaments.pages.tasks.finish_deletions": 10,
    "tournaments.organising.tasks.finish_erasing": 10,
    "tournaments.operations.tasks.remind_of_deadlines": 60,
    "tournaments.operations.tasks.tidy": 300,
}
# Any host may do a chore, but only `arena serve` has a scheduler, and its settings must hold.
CHORE_ARGUMENTS = {
    "tournaments.operations.tasks.tidy": (settings.RETENTION_DAYS, settings.RETENTION_MB)
}


class ArenaTask(Task):  # type: ignore[type-arg]
    """A task that logs an outage in one line, with no traceback, since it will be sent again."""

    def __call__(self, *args: Any, **kwargs: Any) -> None:
        from tournaments.spaces.current import nowhere  # models load later than this module

        if self.request.called_directly:
            with nowhere():  # as on a worker
                return super().__call__(*args, **kwargs)  # type: ignore[no-any-return]
        try:
            close_old_connections()
            self.run(*args, **kwargs)
        except Exception as error:
            if not is_outage(error):
                raise
            logger.warning("%s must wait: %s", self.name, error)


app = Celery("arena", task_cls=ArenaTask)
app.conf.update(
    CELERY_DB_REUSE_MAX=1000,  # or each task would connect to the database anew
    # These two go before any CELERY_BROKER_URL that is set for another program.
    broker_read_url=BROKER.url,
    broker_write_url=BROKER.url,
    broker_use_ssl=BROKER.tls,
    broker_connection_max_retries=None,
    broker_transport_options={
        "queue_order_strategy": "priority",  # a worker empties its first lane before its second
        # Otherwise an acknowledgement is a write to Redis, and a process whose write fails counts
        # as busy for ever. The sweep replaces a message that was taken and not acted on.
        "ack_emulation": False,
        "socket_connect_timeout": 2,
        **BROKER.tuning,
    },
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
        task: {
            "task": task,
            "args": CHORE_ARGUMENTS.get(task, ()),
            "schedule": seconds,
            "options": {"expires": seconds * 2},
        }
        for task, seconds in CHORE_SECONDS.items()
    },
)
app.autodiscover_tasks()
