from typing import Self

from django.db import models
from django.db.models.functions import Now
from django.urls import reverse

from engine.rating.scale import ANCHOR_ELO, UNKNOWN_ERROR, Z_95
from tournaments.matches.terms import Terms
from tournaments.players.names import HOUSE
from tournaments.submissions.models import Version, VersionStatus

ANCHOR_NAME = "greedy"


class Ladder(Terms):
    """A game at a table size."""

    slug = models.SlugField(unique=True)
    table_size = models.PositiveSmallIntegerField(
        default=2, choices=[(seats, f"{seats} seats") for seats in range(2, 7)]
    )
    # Ratings are settled when the last fit has seen every change to the tallies.
    revision = models.PositiveBigIntegerField(default=0, editable=False)
    settled_revision = models.PositiveBigIntegerField(default=0, editable=False)
    settle_after = models.DateTimeField(db_default=Now(), editable=False)

    class Meta:
        ordering = ["game", "table_size", "slug"]

    def __str__(self) -> str:
        return f"{self.get_game_display()}, {self.table_size} seats"

    def get_absolute_url(self) -> str:
        return reverse("ladder", args=[self.slug])

    @property
    def games_per_match(self) -> int:
        return self.deals * self.table_size

    def lock(self) -> None:
        """Until the transaction ends, nobody else changes this ladder's ratings or schedule."""
        Ladder.objects.select_for_update(no_key=True).values_list("pk").get(pk=self.pk)

    def anchor_id(self) -> int | None:
        """The version whose Elo is held still."""
        anchors = Version.objects.filter(
            bot__owner__username=HOUSE,
            bot__game=self.game,
            bot__name=ANCHOR_NAME,
            status=VersionStatus.ACTIVE,
        )
        return anchors.values_list("pk", flat=True).first()


class RatingQuerySet(models.QuerySet["Rating"]):
    def active(self) -> Self:
        return self.filter(version__status=VersionStatus.ACTIVE)


class Rating(models.Model):
    """A version's standing on a ladder."""

    ladder = models.ForeignKey(Ladder, models.CASCADE, related_name="ratings")
    version = models.ForeignKey(Version, models.PROTECT, related_name="ratings")
    elo = models.FloatField(default=ANCHOR_ELO)
    error = models.FloatField(default=UNKNOWN_ERROR, help_text="Standard error, against the field.")
    margin = models.FloatField(default=Z_95 * UNKNOWN_ERROR, help_text="Half the 95% interval.")
    provisional = models.BooleanField(default=True)
    matches = models.PositiveIntegerField(default=0)
    games = models.PositiveIntegerField(default=0)

    objects = RatingQuerySet.as_manager()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["ladder", "version"], name="one_rating")]

    def __str__(self) -> str:
        return f"{self.version} on {self.ladder}"

    @property
    def low(self) -> float:
        return self.elo - self.margin

    @property
    def high(self) -> float:
        return self.elo + self.margin


class RatingChange(models.Model):
    """The ledger: what one match did to one rating."""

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


class Pair(models.Model):
    """All results between two versions, added up: an engine.rating.tally.PairTally."""

    ladder = models.ForeignKey(Ladder, models.CASCADE, related_name="pairs")
    first = models.ForeignKey(Version, models.PROTECT, related_name="+")
    second = models.ForeignKey(Version, models.PROTECT, related_name="+")
    games = models.BigIntegerField(default=0)
    points = models.BigIntegerField(default=0)
    measured_games = models.BigIntegerField(default=0)
    noise = models.BigIntegerField(default=0)

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["ladder", "first", "second"], name="one_row_per_pair")
        ]

    def __str__(self) -> str:
        return f"{self.first} against {self.second}"
