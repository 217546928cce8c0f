"""A gauntlet with bands: what each band asks for, and how each upload did."""

from functools import cached_property
from typing import ClassVar, Self

import msgspec
from django.db import models

from engine.banding import Verdict
from tournaments.brackets.models.tournament import Tournament
from tournaments.matches.models import Match
from tournaments.players.models import Player
from tournaments.spaces.scoping import InASpace, SpaceManager
from tournaments.submissions.models import Bot, Version

LONGEST_BAND_NAME = 40
LONGEST_REASON = 300


class Band(InASpace):
    SPACE_KEY = "tournament"

    tournament = models.ForeignKey(Tournament, models.CASCADE, related_name="bands")
    position = models.PositiveSmallIntegerField(help_text="From 0, for the lowest.")
    name = models.CharField(max_length=LONGEST_BAND_NAME)
    mark = models.FloatField()
    rival = models.ForeignKey(Bot, models.PROTECT, related_name="+")
    score = models.FloatField(help_text="The least mean score against the rival, from 0 to 1.")

    class Meta:
        ordering = ["position"]
        constraints = [
            models.UniqueConstraint(fields=["tournament", "position"], name="one_band_per_position")
        ]

    def __str__(self) -> str:
        return self.name


class Evidence(msgspec.Struct, frozen=True):
    """An engine.banding.Finding, as it is stored."""

    verdict: Verdict
    deals: int
    score: float
    low: float
    high: float


class AttemptState(models.TextChoices):
    WAITING = "waiting"
    PLAYING = "playing"
    MARKED = "marked"
    NEEDLESS = "needless"  # even the top band, less its penalty, would not raise the mark
    DROPPED = "dropped"  # a later upload or a new marking took its place


class AttemptQuerySet(models.QuerySet["Attempt"]):
    def standing(self) -> Self:
        return self.exclude(state=AttemptState.DROPPED)

    def unfinished(self) -> Self:
        return self.filter(state__in=[AttemptState.WAITING, AttemptState.PLAYING])


class Assessed(InASpace):
    """The band that a version reached, and why. Both are empty until it has played enough."""

    band = models.PositiveSmallIntegerField(null=True, help_text="The position of the one reached.")
    findings = models.JSONField(default=list, help_text="An Evidence for each band.")

    class Meta:
        abstract = True

    @cached_property
    def evidence(self) -> list[Evidence]:
        return msgspec.convert(self.findings, list[Evidence])


class AssessedDeals(InASpace):
    """One match's deals against one rival."""

    rival = models.PositiveSmallIntegerField(help_text="An index into the tournament's rivals.")
    first_deal = models.PositiveIntegerField(help_text="How many came before, against that rival.")
    scores = models.JSONField(null=True, help_text="Of each deal, with luck taken out.")

    class Meta:
        abstract = True


class Attempt(Assessed):
    """The marking of one upload. An owner's best attempt, less its penalty, gives their mark."""

    SPACE_KEY = "tournament"

    tournament = models.ForeignKey(Tournament, models.CASCADE, related_name="attempts")
    owner = models.ForeignKey(Player, models.PROTECT, related_name="+")
    version = models.ForeignKey(Version, models.PROTECT, related_name="+")
    uploaded_at = models.DateTimeField()
    days_late = models.PositiveSmallIntegerField(default=0)
    due_at = models.DateTimeField(help_text="Once marks are released, it waits until then.")
    salt = models.CharField(
        max_length=64, blank=True, help_text="Gives it deals of its own, if the others are known."
    )
    state = models.CharField(max_length=10, choices=AttemptState, default=AttemptState.WAITING)

    objects: ClassVar = SpaceManager.from_queryset(AttemptQuerySet)()

    class Meta:
        ordering = ["uploaded_at", "pk"]

    def __str__(self) -> str:
        return f"Marking of {self.version}"

    @property
    def is_marked(self) -> bool:
        return self.state == AttemptState.MARKED

    @property
    def is_unfinished(self) -> bool:
        return self.state in (AttemptState.WAITING, AttemptState.PLAYING)


class Batch(AssessedDeals):
    """One match of an attempt: its next deals against one rival."""

    SPACE_KEY = "attempt"

    attempt = models.ForeignKey(Attempt, models.CASCADE, related_name="batches")
    match = models.OneToOneField(Match, models.PROTECT, related_name="batch")

    class Meta:
        ordering = ["pk"]
        verbose_name_plural = "batches"

    def __str__(self) -> str:
        return f"Match {self.match_id} of attempt {self.attempt_id}"


class Override(InASpace):
    """A mark that an organiser gave to one person, in place of the one that was worked out."""

    SPACE_KEY = "tournament"

    tournament = models.ForeignKey(Tournament, models.CASCADE, related_name="overrides")
    player = models.ForeignKey(Player, models.PROTECT, related_name="overrides")
    mark = models.FloatField()
    reason = models.CharField(max_length=LONGEST_REASON, blank=True)

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["tournament", "player"], name="overridden_once")
        ]

    def __str__(self) -> str:
        return f"The mark of {self.player} in {self.tournament}"
