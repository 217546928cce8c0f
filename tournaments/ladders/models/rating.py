from typing import ClassVar, Self

from django.db import models
from django.db.models import Q

from engine.rating.places import Place
from engine.rating.scale import ANCHOR_ELO, UNKNOWN_ERROR, UNKNOWN_MARGIN, WIDEST_SHOWN_MARGIN
from tournaments.ladders.models.ladder import Ladder, LadderStatus
from tournaments.spaces.scoping import InASpace, SpaceManager
from tournaments.submissions.models import Bot, Version

ON_THE_LEADERBOARD = Q(entered=True, disqualified=False)
AWAITING_A_RANK = ON_THE_LEADERBOARD & Q(imprecise=True, paused_by=None)
UNRATED = Q(games=0, imprecise=True)


class Standing(models.Model):
    """The fields of a rating that are the same in all ratings with one original."""

    elo = models.FloatField(default=ANCHOR_ELO)
    error = models.FloatField(default=UNKNOWN_ERROR, help_text="Standard error, against the field.")
    margin = models.FloatField(default=UNKNOWN_MARGIN, help_text="Half the 95% interval.")
    imprecise = models.BooleanField(default=True, help_text="The last fit could not place it.")
    games_to_confirm = models.PositiveIntegerField(
        default=0, help_text="Fresh games before it is ranked."
    )
    matches = models.PositiveIntegerField(default=0)
    games = models.PositiveIntegerField(default=0)
    games_won = models.FloatField(default=0, help_text="The sum of its scores, with luck left in.")
    faulted_games = models.PositiveIntegerField(default=0)
    pace = models.FloatField(default=0, help_text="Worker seconds that it takes in a game.")
    # Of the spell of games that pauses.py has yet to judge
    spell_games = models.PositiveIntegerField(default=0)
    spell_faults = models.PositiveIntegerField(default=0)
    faulty_streak = models.PositiveIntegerField(default=0)
    paused_by = models.ForeignKey(
        "matches.Match", models.PROTECT, null=True, blank=True, related_name="+"
    )
    disqualified = models.BooleanField(default=False)
    # The ranked original just above it in the last fit, and the standard error of the gap.
    above = models.BigIntegerField(null=True, editable=False)
    gap_error = models.FloatField(default=0, editable=False)

    class Meta:
        abstract = True

    def standing(self) -> dict[str, object]:
        return {field.attname: getattr(self, field.attname) for field in Standing._meta.fields}

    @property
    def low(self) -> float:
        return self.elo - self.margin

    @property
    def high(self) -> float:
        return self.elo + self.margin

    @property
    def is_rough(self) -> bool:
        """Whether its interval is too wide to be worth showing."""
        return self.margin > WIDEST_SHOWN_MARGIN

    @property
    def unrated(self) -> bool:
        """Whether it has only the starting Elo, which no page, export or command shows."""
        return self.imprecise and not self.games

    @property
    def provisional(self) -> bool:
        return self.imprecise or self.games_to_confirm > 0

    @property
    def paused(self) -> bool:
        return self.paused_by_id is not None

    @property
    def score(self) -> float | None:
        """The share of its games that it won, whoever its rivals were."""
        return self.games_won / self.games if self.games else None

    @property
    def fault_rate(self) -> float | None:
        return self.faulted_games / self.games if self.games else None


class RatingQuerySet(models.QuerySet["Rating"]):
    def active(self) -> Self:
        """The ratings with a row on the leaderboard."""
        return self.filter(ON_THE_LEADERBOARD)

    def playing(self) -> Self:
        return self.active().filter(paused_by=None)

    def ranked(self) -> Self:
        return self.playing().filter(imprecise=False, games_to_confirm=0)

    def best_first(self) -> Self:
        return self.alias(unrated=UNRATED).order_by("unrated", "-elo", "pk")


class Rating(Standing, InASpace):
    """A version's standing on a ladder.

    Results are counted for its `original`, the first version in which its owner uploaded the same
    content, so that uploading it under a new name gives no second try at a lucky rating.
    """

    SPACE_KEY = "ladder"

    ladder = models.ForeignKey(Ladder, models.CASCADE, related_name="ratings", db_index=False)
    version = models.ForeignKey(Version, models.PROTECT, related_name="ratings")
    original = models.ForeignKey(Version, models.PROTECT, related_name="+", db_index=False)
    entered = models.BooleanField(default=False, help_text="It is its bot's version here.")
    # The last version of its bot that played here, and the chance that this one is better.
    previous = models.ForeignKey("self", models.SET_NULL, null=True, blank=True, related_name="+")
    chance_better = models.FloatField(null=True, blank=True)
    # What its last snapshot saw.
    noted_matches = models.PositiveIntegerField(default=0, editable=False)
    noted_elo = models.FloatField(default=ANCHOR_ELO, editable=False)
    noted_at = models.DateTimeField(null=True, editable=False)

    seconds_to_rank: float | None = None  # an estimate, once outlook.note_waits has set it

    # placing.note_places sets these two.
    place: Place | None = None
    close_to_above = False  # it cannot be told apart from the one ranked just above it

    objects: ClassVar = SpaceManager.from_queryset(RatingQuerySet)()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["version", "ladder"], name="one_rating")]
        indexes = [
            models.Index(fields=["original", "ladder"], name="ratings_of_an_original"),
            models.Index(
                fields=["ladder", "-elo", "id"], condition=ON_THE_LEADERBOARD, name="board"
            ),
            models.Index(fields=["ladder"], condition=AWAITING_A_RANK, name="awaiting_a_rank"),
        ]

    def __str__(self) -> str:
        return f"{self.version} on {self.ladder}"

    @property
    def ranked(self) -> bool:
        return self.entered and not (self.provisional or self.paused)

    @property
    def rank(self) -> int | None:
        return self.place.rank if self.place else None

    @property
    def best_rank(self) -> int | None:
        return self.place.best if self.place else None

    @property
    def worst_rank(self) -> int | None:
        return self.place.worst if self.place else None

    @property
    def status(self) -> str:
        if self.ranked:
            return "ranked"
        if not self.entered:
            return "inactive"
        if self.paused:
            return "paused"
        # On a closed ladder, no more games will come to give it a rank.
        return "unranked" if self.ladder.status == LadderStatus.CLOSED else "provisional"

    @property
    def with_copies(self) -> RatingQuerySet:
        """The rows that any change to its standing must reach."""
        return Rating.objects.filter(ladder=self.ladder_id, original=self.original_id)


class Snapshot(InASpace):
    """A point in a bot's history on a ladder. history.py decides when to store one."""

    SPACE_KEY = "ladder"

    ladder = models.ForeignKey(Ladder, models.CASCADE, related_name="+", db_index=False)
    bot = models.ForeignKey(Bot, models.CASCADE, related_name="+", db_index=False)
    number = models.PositiveIntegerField(help_text="Of the version.")
    at = models.DateTimeField()
    elo = models.FloatField()
    margin = models.FloatField()
    ranked = models.BooleanField()

    class Meta:
        indexes = [models.Index(fields=["bot", "ladder", "at"], name="history_of_a_bot")]

    def __str__(self) -> str:
        return f"{self.elo:.0f} at {self.at}"
