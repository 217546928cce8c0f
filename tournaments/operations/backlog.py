"""The jobs that are not done, of every kind. An index leads to them past any number that are."""

from collections import Counter, defaultdict
from dataclasses import dataclass, field
from datetime import timedelta

from django.db.models import Count, Min, Q
from django.utils import timezone

from tournaments.jobs.models import GAME_ERROR, UNDER_WAY, Job, JobQuerySet, JobStatus, job_models
from tournaments.jobs.queues import Queue
from tournaments.jobs.routing import WorkingHosts
from tournaments.tables.models import Table

MOST_LISTED = 50  # of each kind of job and trouble


@dataclass
class Backlog:
    queue: str
    jobs: Counter[str] = field(default_factory=Counter)  # by status
    stranded: int = 0  # of those waiting, how many no host can run
    longest_wait: timedelta = timedelta(0)


@dataclass(frozen=True)
class Trouble:
    job: Job
    state: str
    reason: str

    @property
    def model(self) -> str:
        return self.job._meta.label_lower

    @property
    def traceback(self) -> str:
        """The lines that follow the first, if a game's own code failed."""
        return self.reason.partition("\n")[2] if self.reason.startswith(GAME_ERROR) else ""

    @property
    def summary(self) -> str:
        return self.reason.removesuffix(self.traceback)


def backlogs(working_hosts: WorkingHosts) -> list[Backlog]:
    found = {queue: Backlog(queue) for queue in Queue.values}
    for model in job_models():
        jobs = model._default_manager.filter(queue__in=found)
        groups = jobs.filter(status__in=[*UNDER_WAY, JobStatus.PARKED]).order_by()
        since = "moved_at" if model is Table else "created_at"  # a table waits anew at each move
        counts = groups.values_list("queue", "status").annotate(Count("pk"), Min(since))
        for queue, status, count, oldest in counts:
            backlog = found[queue]
            backlog.jobs[status] = count
            if status == JobStatus.WAITING:
                backlog.longest_wait = timezone.now() - oldest
                backlog.stranded = len(
                    working_hosts.stranded(jobs.filter(status=status, queue=queue))
                )
    return list(found.values())


def troubles(working_hosts: WorkingHosts) -> list[Trouble]:
    """The jobs that are in trouble, with those that wait for staff first."""
    parked, stranded, others = [], [], []
    for model in job_models():
        jobs = model._default_manager.order_by("due_at")
        for job in jobs.filter(status=JobStatus.PARKED)[:MOST_LISTED]:
            parked.append(Trouble(job, "parked", job.error))

        unmet = working_hosts.stranded(jobs.filter(status=JobStatus.WAITING))
        for job in jobs.filter(pk__in=sorted(unmet)[:MOST_LISTED]):
            needs = ", ".join(sorted(set(map(str, unmet[job.pk]))))
            stranded.append(Trouble(job, "stranded", f"No host has all that it needs: {needs}."))

        silent = Q(status=JobStatus.RUNNING, due_at__lt=timezone.now())
        retrying = Q(status=JobStatus.WAITING) & ~Q(error="")
        for job in jobs.filter(status__in=UNDER_WAY).filter(silent | retrying)[:MOST_LISTED]:
            if job.status == JobStatus.RUNNING:
                others.append(Trouble(job, "stuck", "Its worker has stopped answering."))
            elif job.pk not in unmet:
                others.append(Trouble(job, "retrying", job.error))
    return parked + stranded + others


def running() -> dict[str | None, list[Job]]:
    """The running jobs by the name of their host, one for each busy worker."""
    found = defaultdict(list)
    for model in job_models():
        for job in model._default_manager.filter(status=JobStatus.RUNNING).order_by("pk"):
            found[job.host].append(job)
    return dict(found)


def retry_parked(model_label: str | None = None, job_id: int | None = None) -> int:
    """Retry one parked job, or by default all. The sweep then sends them to the workers."""
    count = 0
    for model in job_models():
        if model_label in (None, model._meta.label_lower):
            jobs = JobQuerySet[Job](model)
            count += (jobs if model_label is None else jobs.filter(pk=job_id)).retry()
    return count
