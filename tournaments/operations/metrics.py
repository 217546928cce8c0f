"""The arena in Prometheus's terms. All is read when asked for, so any web process can answer."""

import shutil
from collections.abc import Iterator
from contextlib import suppress

from django.conf import settings
from prometheus_client.core import CounterMetricFamily, GaugeMetricFamily, Metric
from prometheus_client.registry import Collector
from redis import RedisError

from tournaments.jobs import outcomes
from tournaments.jobs.models import Host, JobStatus
from tournaments.jobs.queues import Queue
from tournaments.jobs.routing import WorkingHosts
from tournaments.operations.backlog import backlogs

STATUSES = [JobStatus.WAITING, JobStatus.RUNNING, JobStatus.PARKED]


class ArenaMetrics(Collector):
    def collect(self) -> Iterator[Metric]:
        working_hosts = WorkingHosts()
        yield from _hosts(working_hosts)
        yield from _backlogs(working_hosts)
        counters = []
        with suppress(RedisError):
            counters = _counters()
        yield from counters
        yield GaugeMetricFamily("arena_redis_up", "Whether Redis answers.", bool(counters))
        free = shutil.disk_usage(settings.DATA_FOLDER.path).free
        yield GaugeMetricFamily("arena_data_free_bytes", "Space left for the data folder.", free)


def _hosts(working_hosts: WorkingHosts) -> Iterator[Metric]:
    hosts = GaugeMetricFamily("arena_hosts", "Hosts with workers.", labels=["state"])
    hosts.add_metric(["working"], len(working_hosts.hosts))
    hosts.add_metric(["no-sandbox"], Host.objects.without_sandbox().count())
    hosts.add_metric(["silent"], Host.objects.count() - Host.objects.reporting().count())
    yield hosts
    at_once = sum(host.matches_at_once for host in working_hosts.hosts)
    yield GaugeMetricFamily("arena_match_workers", "Matches that can be played at once.", at_once)


def _backlogs(working_hosts: WorkingHosts) -> list[Metric]:
    jobs = GaugeMetricFamily("arena_jobs", "Jobs that are not done.", labels=["queue", "status"])
    stranded = GaugeMetricFamily(
        "arena_jobs_stranded", "Waiting jobs that no host can run.", labels=["queue"]
    )
    wait = GaugeMetricFamily(
        "arena_longest_wait_seconds", "The longest that a job has been waiting.", labels=["queue"]
    )
    for backlog in backlogs(working_hosts):
        for status in STATUSES:
            jobs.add_metric([backlog.queue, status.value], backlog.jobs[status])
        stranded.add_metric([backlog.queue], backlog.stranded)
        wait.add_metric([backlog.queue], backlog.longest_wait.total_seconds())
    return [jobs, stranded, wait]


def _counters() -> list[Metric]:
    attempts = CounterMetricFamily(
        "arena_job_attempts", "Attempts at jobs, by how they ended.", labels=["queue", "outcome"]
    )
    seconds = CounterMetricFamily("arena_job_seconds", "Time spent on jobs.", labels=["queue"])
    counts, times = outcomes.attempts(), outcomes.seconds_worked()
    for queue in Queue.values:
        seconds.add_metric([queue], times.get(queue, 0))
        for outcome in outcomes.JobOutcome:
            attempts.add_metric([queue, outcome.value], counts.get((queue, outcome), 0))
    return [attempts, seconds]
