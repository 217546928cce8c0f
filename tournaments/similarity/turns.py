"""Releasing reports' steps to the workers, a few seconds' worth at a time, in turn with matches.

A space works on one report at a time. While matches want the workers, it waits for its turn among
the spaces, and rests for as long as its last steps took. So it has at most half of their time.
"""

from datetime import timedelta

from django.db import transaction
from django.db.models import Avg, Max, Min, Sum
from django.db.models.functions import Now
from django.utils import timezone

from engine.scheduling.shares import next_space
from tournaments.jobs import shares
from tournaments.jobs.messages import DELIVERY_TIME, announce
from tournaments.jobs.models import JobStatus
from tournaments.ladders.workload import Workload
from tournaments.similarity.models import Step, StepQuerySet
from tournaments.spaces.current import everywhere

BATCH_SECONDS = 5  # for each worker
QUICKEST_SECONDS = 0.25  # that a step is expected to take


@everywhere()
def release_steps() -> None:
    unfinished = Step.objects.under_way().values_list("space").annotate(Min("report"))
    if not (reports := dict(unfinished)):
        return
    workload = Workload()
    wanting = shares.demand() | dict.fromkeys(reports, True)
    used = shares.used_by_spaces()
    for space, report in reports.items():
        steps = Step.objects.filter(report=report)
        steps.filter(
            pk__in=workload.hosts.stranded(steps.filter(status=JobStatus.WAITING))
        ).cancel()
        if Step.objects.under_way().filter(Step.RELEASED, space=space).exists():
            continue
        is_its_turn = next_space(used, wanting) == space and _has_rested(steps, workload.workers)
        if is_its_turn or workload.free_workers:
            _release(steps, workload.workers)


def _has_rested(steps: StepQuerySet, workers: int) -> bool:
    batches = steps.done().values_list("released_at").annotate(Max("finished_at"), Sum("seconds"))
    if not (last := batches.order_by("released_at").last()):
        return True
    _, ended, seconds = last
    return bool(ended + timedelta(seconds=seconds / workers) <= timezone.now())


@transaction.atomic
def _release(steps: StepQuerySet, workers: int) -> None:
    """Release the next steps, all of one kind, since each kind needs those before it."""
    waiting = steps.under_way().defer("result").order_by("kind", "pk")
    if not (first := waiting.first()):
        return
    seconds = steps.done().filter(kind=first.kind).aggregate(mean=Avg("seconds"))["mean"]
    each = max(int(BATCH_SECONDS / max(seconds or BATCH_SECONDS, QUICKEST_SECONDS)), 1)
    batch = list(waiting.filter(kind=first.kind)[: each * workers])
    unreleased = steps.filter(pk__in=[step.pk for step in batch], released_at=None)
    if unreleased.update(released_at=timezone.now(), due_at=Now() + DELIVERY_TIME):
        announce(*batch)
