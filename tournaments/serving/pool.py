"""A worker's pool of processes, which exist only while the worker has jobs.

Each costs 20 to 40 MB, and a new one is forked in a moment.
"""

import time
from typing import Any

from celery.signals import worker_before_create_process
from celery.worker import autoscale, consumer

from tournaments.serving.forking import keep_memory_shared
from tournaments.serving.process_state import report_lost_process

IDLE_SECONDS = 15
POLL_SECONDS = 3


class Autoscaler(autoscale.Autoscaler):
    """Grows with the jobs, and shrinks only when the whole pool has been idle for a while.

    Celery's own also shrinks beside jobs, and can then end a process that was just given one.
    """

    def __init__(self, *args: Any, **options: Any) -> None:
        super().__init__(*args, **options)
        self.keepalive = POLL_SECONDS
        self._busy_at = time.monotonic()
        self._expected_forks = self.min_concurrency
        worker_before_create_process.connect(self._before_fork)

    def maybe_scale(self, req: object = None) -> None:
        if self.qty:
            self._busy_at = time.monotonic()
        super().maybe_scale(req)

    def scale_up(self, n: int) -> None:
        self._expected_forks += n
        super().scale_up(n)

    def scale_down(self, n: int) -> None:
        if time.monotonic() > self._busy_at + IDLE_SECONDS:
            super().scale_down(n)

    def _before_fork(self, **_: object) -> None:
        keep_memory_shared()
        if self._expected_forks:
            self._expected_forks -= 1
        else:
            report_lost_process("Its processes end unexpectedly, as when the host is out of memory")


class Consumer(consumer.Consumer):
    controller: Any

    @property
    def max_prefetch_count(self) -> int:
        """The pool's largest size. Celery would keep the size that it had as Redis came back."""
        return int(self.controller.max_concurrency)
