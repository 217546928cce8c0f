"""A report stores ids and numbers only. Passages are read from the sources when they are shown."""

from typing import Any, ClassVar, TypeVar

import msgspec
from django.db import models
from django.db.models import Q

from tournaments.brackets.models import Tournament
from tournaments.jobs.models import Job, JobQuerySet
from tournaments.spaces.scoping import InASpace, OfASpace, SpaceManager
from tournaments.submissions.models import Version

Result = TypeVar("Result")


class Handout(OfASpace):
    """Code that an organiser gave to everyone, which all the space's reports leave out."""

    name = models.CharField(max_length=255)
    digest = models.CharField(max_length=64)
    archive = models.BinaryField()  # a packed Program, with no entry

    class Meta:
        constraints = [models.UniqueConstraint(fields=["space", "digest"], name="handed_out_once")]

    def __str__(self) -> str:
        return self.name


class Kind(models.IntegerChoices):
    """A report's steps, in their order."""

    SOURCE = 1, "Comparing the sources"
    POSITIONS = 2, "Making positions"
    CHOICES = 3, "Giving the positions to a bot"
    PLAY = 4, "Comparing the play"


class Report(InASpace):
    SPACE_KEY = "tournament"

    tournament = models.OneToOneField(Tournament, models.CASCADE, related_name="similarity")
    inputs = models.JSONField(default=dict, help_text="What it compares: an inputs.Inputs.")
    started_at = models.DateTimeField(null=True)

    def __str__(self) -> str:
        return f"Similarity report of {self.tournament}"

    def result_of(self, kind: Kind, result_type: type[Result]) -> Result | None:
        """Of the one step of this kind, if it is done."""
        stored: Any = self.steps.filter(kind=kind).values_list("result", flat=True).first()
        return None if stored is None else msgspec.convert(stored, result_type)


class StepQuerySet(JobQuerySet["Step"]):
    pass


class Step(Job):
    VERSIONS = "version"
    RELEASED = Q(released_at__isnull=False)

    report = models.ForeignKey(Report, models.CASCADE, related_name="steps")
    kind = models.PositiveSmallIntegerField(choices=Kind)
    version = models.ForeignKey(Version, models.CASCADE, null=True, related_name="+")
    released_at = models.DateTimeField(null=True, help_text="When its turn came.")
    seconds = models.FloatField(default=0)
    result = models.JSONField(null=True)

    objects: ClassVar = SpaceManager.from_queryset(StepQuerySet)()

    def __str__(self) -> str:
        return f"{self.report}: {self.get_kind_display().lower()}"
