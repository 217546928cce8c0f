from typing import ClassVar, Self

from django.db import models
from django.db.models import Q

from tournaments.ladders.models.ladder import Ladder
from tournaments.ladders.models.rating import Rating
from tournaments.spaces.scoping import InASpace, SpaceManager
from tournaments.submissions.models import Version


class RatedMatch(InASpace):
    """A match whose result a ladder has taken. A correction can keep it from being counted."""

    SPACE_KEY = "ladder"

    match = models.OneToOneField(
        "matches.Match", models.PROTECT, primary_key=True, related_name="rated"
    )
    ladder = models.ForeignKey(Ladder, models.CASCADE, related_name="rated", db_index=False)
    counted = models.BooleanField(help_text="It is in the tallies.")
    stale = models.BooleanField(default=False, help_text="A correction may have changed that.")

    class Meta:
        verbose_name_plural = "rated matches"
        indexes = [models.Index(fields=["ladder"], condition=Q(stale=True), name="to_recount")]

    def __str__(self) -> str:
        return f"Result of match {self.match_id}"

    @property
    def taken_out(self) -> bool:
        """Whether a void or a disqualification keeps it out of the ratings, with no recount due."""
        return not (self.counted or self.stale)


class RatingChange(InASpace):
    """What one match did to one rating, at the time."""

    SPACE_KEY = "rating"

    rating = models.ForeignKey(Rating, models.CASCADE, related_name="changes")
    match = models.ForeignKey("matches.Match", models.PROTECT, related_name="rating_changes")
    before = models.FloatField()
    after = models.FloatField()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["match", "rating"], name="rated_once")]

    def __str__(self) -> str:
        return f"{self.before:.0f} to {self.after:.0f}"

    @property
    def amount(self) -> float:
        return self.after - self.before


SURPRISING = Q(surprise__gt=0)


class PairQuerySet(models.QuerySet["Pair"]):
    def surprising(self) -> Self:
        return self.filter(SURPRISING)


class Pair(InASpace):
    """The raw or the adjusted results between two originals: an engine.rating.tally.PairTally."""

    SPACE_KEY = "ladder"

    ladder = models.ForeignKey(Ladder, models.CASCADE, related_name="pairs")
    first = models.ForeignKey(Version, models.PROTECT, related_name="+", db_index=False)
    second = models.ForeignKey(Version, models.PROTECT, related_name="+", db_index=False)
    games = models.BigIntegerField(default=0)
    points = models.FloatField(default=0)
    measured_games = models.BigIntegerField(default=0)
    noise = models.FloatField(default=0)
    adjusted = models.BooleanField(default=False)
    lone_deals = models.BigIntegerField(default=0)
    lone_leads = models.FloatField(default=0)
    lone_squares = models.FloatField(default=0)
    luck = models.FloatField(default=0)
    # Both are for a pair that the last fit found far from expected: an engine.rating.Surprise.
    surprise = models.FloatField(default=0, help_text="In standard errors.")
    counted = models.FloatField(default=1, help_text="Its share of its usual weight.")

    objects: ClassVar = SpaceManager.from_queryset(PairQuerySet)()

    class Meta:
        constraints = [
            models.UniqueConstraint(
                fields=["first", "ladder", "second", "adjusted"], name="one_row_per_pair"
            )
        ]
        indexes = [
            models.Index(fields=["second", "ladder"], name="pairs_by_second"),
            models.Index(fields=["ladder"], condition=SURPRISING, name="surprising_pairs"),
        ]

    def __str__(self) -> str:
        return f"{self.first} against {self.second}"
