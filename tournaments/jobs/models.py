from datetime import timedelta
from typing import ClassVar, Self, TypeVar
from uuid import uuid4

from django.apps import apps
from django.db import models
from django.db.models.functions import Now
from django.utils import timezone

from arena_game import GameError
from tournaments.spaces.scoping import OfASpace

AnyJob = TypeVar("AnyJob", bound="Job")

SILENCE = timedelta(minutes=2)  # after which a host counts as gone
GAME_ERROR = f"{GameError.__name__}: "  # how a job's error begins if a game's own code failed


class JobStatus(models.TextChoices):
    WAITING = "waiting"
    RUNNING = "running"
    DONE = "done"
    PARKED = "parked"  # it failed too often, and waits for staff
    CANCELLED = "cancelled"


UNDER_WAY = [JobStatus.WAITING, JobStatus.RUNNING]


class JobQuerySet(models.QuerySet[AnyJob]):
    def under_way(self) -> Self:
        return self.filter(status__in=UNDER_WAY)

    def done(self) -> Self:
        return self.filter(status=JobStatus.DONE)

    def too_large(self) -> Self:
        """Parked for fitting in no host's memory. Other parked jobs forget what they needed."""
        return self.filter(status=JobStatus.PARKED, memory_needed_mb__isnull=False)

    def failed_in_the_game(self) -> Self:
        """Parked after errors in a game's own code."""
        return self.filter(status=JobStatus.PARKED, error__startswith=GAME_ERROR)

    def cancel(self) -> int:
        """A worker that is running one of these jobs loses its lease, and can store nothing."""
        unfinished = self.filter(status__in=[*UNDER_WAY, JobStatus.PARKED])
        return unfinished.update(status=JobStatus.CANCELLED, lease=None)

    def retry(self) -> int:
        parked = self.filter(status=JobStatus.PARKED)
        return parked.update(
            status=JobStatus.WAITING, attempts=0, due_at=Now(), memory_needed_mb=None
        )


class Job(OfASpace):
    """A row that a worker claims, works on and finishes. Its times are the database's own."""

    # The lookup from this job to the versions that it runs. Any host can do a job with none.
    VERSIONS: ClassVar[str] = ""
    # Those that workers may be told of. Any others await their turn.
    RELEASED: ClassVar[models.Q] = models.Q()

    queue = models.CharField(max_length=20)
    status = models.CharField(max_length=10, choices=JobStatus, default=JobStatus.WAITING)
    attempts = models.PositiveSmallIntegerField(default=0)
    error = models.TextField(blank=True, help_text="Why the last attempt failed.")
    lease = models.UUIDField(null=True, editable=False)
    host = models.CharField(  # noqa: DJ001 (SQLite would copy every row to add one with no null)
        max_length=255, null=True, editable=False, help_text="Where the last attempt was made."
    )
    memory_needed_mb = models.PositiveIntegerField(
        null=True, editable=False, help_text="What its bots had reached when memory last ran short."
    )
    waits_for_memory = models.BooleanField(
        null=True, editable=False, help_text="Whether its worker is waiting for memory to be free."
    )
    due_at = models.DateTimeField(
        db_default=Now(),
        help_text="When a running job's lease ends, or a waiting job's message is overdue.",
    )
    created_at = models.DateTimeField(auto_now_add=True)
    finished_at = models.DateTimeField(null=True, blank=True)

    class Meta:
        abstract = True
        indexes = [models.Index(fields=["status", "queue", "due_at"], name="%(class)s_due")]

    @property
    def is_under_way(self) -> bool:
        return self.status in UNDER_WAY

    @property
    def is_waiting_for_memory(self) -> bool:
        return self.status == JobStatus.RUNNING and bool(self.waits_for_memory)

    @property
    def is_done(self) -> bool:
        return self.status == JobStatus.DONE


def job_models() -> list[type[Job]]:
    return [model for model in apps.get_models() if issubclass(model, Job)]


class HostQuerySet(models.QuerySet["Host"]):
    def reporting(self) -> Self:
        """A host reports again and again, so an old report is of one that has left."""
        return self.filter(reported_at__gt=Now() - SILENCE)

    def without_sandbox(self) -> Self:
        return self.reporting().exclude(problem="")

    def working(self) -> Self:
        return self.reporting().filter(problem="").exclude(languages={})


class Host(models.Model):
    """The workers of one `arena serve` or `arena worker`, and what they last said of themselves."""

    key = models.UUIDField(unique=True, default=uuid4, editable=False)
    name = models.CharField(max_length=255)
    matches_at_once = models.PositiveIntegerField(default=1)
    bot_memory_mb = models.PositiveIntegerField(
        default=0, help_text="What its bots and builds may use together."
    )
    problem = models.TextField(blank=True)
    cure = models.TextField(blank=True)
    languages = models.JSONField(default=dict, help_text="The version and libraries of each.")
    games = models.JSONField(default=dict, help_text="The digest of each.")
    reported_at = models.DateTimeField(db_default=Now())

    objects = HostQuerySet.as_manager()

    def __str__(self) -> str:
        return self.name

    def has(self, language: str) -> bool:
        return language in self.languages

    @property
    def is_reporting(self) -> bool:
        return self.reported_at > timezone.now() - SILENCE

    def libraries(self, language: str) -> frozenset[str]:
        return frozenset(self.languages[language]["libraries"])
