import secrets
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import datetime
from itertools import pairwise
from typing import ClassVar, Self
from zoneinfo import ZoneInfo

from django.core.validators import MaxValueValidator, MinValueValidator
from django.db import models, transaction
from django.db.models import F, Q
from django.utils import timezone

from engine import formats, proof
from engine.banding import LOOKS
from engine.formats import Format, Ranking
from tournaments.games.known import known_game
from tournaments.matches.terms import ChosenTerms
from tournaments.spaces.scoping import SpaceManager

FORMATS = {
    Format.SINGLE_ELIMINATION.value: "Single elimination",
    Format.DOUBLE_ELIMINATION.value: "Double elimination",
    Format.ROUND_ROBIN.value: "Round robin",
    Format.SWISS.value: "Swiss",
    Format.GAUNTLET.value: "Gauntlet",
}
KNOCKOUTS = dict(list(FORMATS.items())[:2])
RANKINGS = {
    Ranking.SCORE.value: "Mean game score",
    Ranking.ADJUSTED.value: "Mean game score without luck",
    Ranking.POINTS.value: "Match points",
}
HIGHEST_MARK = 10_000
MOST_LATE_DAYS = 30
LONGEST_BATCH = max(end - start for start, end in pairwise(LOOKS))  # deals, in a match for marks


class Status(models.TextChoices):
    OPEN = "open", "Not started"
    STARTING = "starting"  # it waits for checks and extensions
    RUNNING = "running"
    PAUSED = "paused"
    FINISHED = "finished"
    CANCELLED = "cancelled"


NOT_STARTED = [Status.OPEN, Status.STARTING]
IN_PLAY = [Status.RUNNING, Status.PAUSED]


class Seeding(models.TextChoices):
    ELO = "elo", "By Elo"
    RANDOM = "random", "At random"
    HAND = "hand", "By hand"


class Entry(models.TextChoices):
    OPEN = "open", "Any player"
    INVITATION = "invitation", "Those with the invitation link"


def new_invitation() -> str:
    return secrets.token_urlsafe(16)


class TournamentQuerySet(models.QuerySet["Tournament"]):
    def seen_to_be_over(self) -> Self:
        """The tournaments that the public knows to be over. One with results held back is not."""
        all_shown = Q(shown_round=None) | Q(shown_round__gte=F("round"))
        return self.filter(Q(all_shown, status=Status.FINISHED) | Q(status=Status.CANCELLED))

    def taking_uploads(self) -> Self:
        """Those in which an upload that is made now may come to play."""
        is_marking = Q(awaits_uploads=True) & ~Q(status=Status.CANCELLED)
        return self.filter(Q(status__in=NOT_STARTED) | is_marking)

    def current(self) -> Self:
        return self.exclude(pk__in=self.seen_to_be_over().values("pk")).order_by("-pk")


class Tournament(ChosenTerms):
    slug = models.SlugField(
        "address",
        error_messages={"unique": "A tournament with that address already exists."},
    )
    name = models.CharField(max_length=80)
    description = models.TextField(blank=True, max_length=2000)

    # An engine.formats.Setup
    format = models.CharField(max_length=20, choices=FORMATS, default="single-elimination")
    table_size = models.PositiveSmallIntegerField("seats at a table", default=2)
    rounds = models.PositiveSmallIntegerField(null=True, blank=True)
    repeats = models.PositiveSmallIntegerField(default=1)
    ranking = models.CharField("rank by", max_length=10, choices=RANKINGS, default="score")
    qualifiers = models.PositiveSmallIntegerField(null=True, blank=True)
    groups = models.PositiveSmallIntegerField(default=1)
    knockout = models.CharField(max_length=20, choices=KNOCKOUTS, default="single-elimination")
    advance = models.PositiveSmallIntegerField(null=True, blank=True)
    third_place = models.BooleanField("play for third place", default=False)
    house_bots = models.JSONField(default=list, blank=True)  # the names of a gauntlet's rivals

    # Marking
    has_bands = models.BooleanField(default=False, editable=False)
    late_days = models.PositiveSmallIntegerField(
        "days for late work", default=0, validators=[MaxValueValidator(MOST_LATE_DAYS)]
    )
    late_penalty = models.FloatField(
        "penalty a day (%)", default=10, validators=[MinValueValidator(0), MaxValueValidator(100)]
    )
    place_in = models.ForeignKey("self", models.SET_NULL, null=True, blank=True, related_name="+")
    place_mark = models.FloatField(
        "marks for first place",
        null=True,
        blank=True,
        validators=[MinValueValidator(0), MaxValueValidator(HIGHEST_MARK)],
    )
    awaits_uploads = models.BooleanField(
        default=False, editable=False, help_text="It has started, and an upload may yet be marked."
    )
    released_at = models.DateTimeField(null=True, editable=False, help_text="Of the marks.")
    deals_shown_at = models.DateTimeField(null=True, editable=False)

    seeding = models.CharField(max_length=10, choices=Seeding, default=Seeding.ELO)
    entry = models.CharField("who may enter", max_length=10, choices=Entry, default=Entry.OPEN)
    invitation = models.CharField(max_length=30, default=new_invitation, editable=False)
    entries_per_player = models.PositiveSmallIntegerField(
        default=1, validators=[MinValueValidator(1), MaxValueValidator(100)]
    )
    rated = models.BooleanField("count towards Elo", default=False)
    time_zone = models.CharField(max_length=64, default="UTC")
    deadline = models.DateTimeField("entry deadline", null=True, blank=True)
    starts_at = models.DateTimeField("start", null=True, blank=True)

    status = models.CharField(max_length=10, choices=Status, default=Status.OPEN)
    problem = models.TextField(blank=True, help_text="Why it could not start.")
    closed_at = models.DateTimeField(null=True, help_text="When its start was called for.")
    started_at = models.DateTimeField(null=True)
    secret_seed = models.CharField(max_length=64, blank=True, editable=False, db_column="seed")
    house_versions = models.JSONField(default=list, editable=False)  # the rivals, as frozen
    rules = models.PositiveSmallIntegerField(
        default=2,
        editable=False,
        help_text="The edition of the ranking rules: an engine.formats.Rules.",
    )
    round = models.PositiveSmallIntegerField(default=1, help_text="The round in progress.")
    shown_round = models.PositiveSmallIntegerField(null=True, help_text="Later ones are held back.")
    needs_plan = models.BooleanField(default=False, editable=False)
    revision = models.PositiveBigIntegerField(default=0, editable=False)
    later_seconds = models.FloatField(
        default=0,
        editable=False,
        help_text="The worker time that the rounds after this one are expected to take.",
    )

    objects: ClassVar = SpaceManager.from_queryset(TournamentQuerySet)()

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["slug", "space"], name="one_tournament_per_slug")
        ]

    def __str__(self) -> str:
        return self.name

    def get_absolute_url(self) -> str:
        return self.reverse("tournament", self.slug)

    @contextmanager
    def locked(self) -> Iterator[None]:
        """A transaction in which this instance is up to date, and nobody else changes it."""
        with transaction.atomic():
            self.refresh_from_db(from_queryset=Tournament.objects.select_for_update(no_key=True))
            yield

    @contextmanager
    def changing(self) -> Iterator[None]:
        """A locked transaction for any change.

        It raises the revision, so an earlier plan is not applied.
        """
        with self.locked():
            yield
            self.revision += 1
            self.save()

    @property
    def setup(self) -> formats.Setup:
        return formats.Setup(
            Format(self.format),
            table_size=self.table_size,
            rounds=self.rounds,
            repeats=self.repeats,
            ranking=Ranking(self.ranking),
            house_bots=len(self.house_bots),
            qualifiers=self.qualifiers or 0,
            groups=self.groups,
            knockout=Format(self.knockout),
            advance=self.advance,
            third_place=self.third_place,
        )

    @property
    def extra_deals(self) -> int:
        if self.has_bands:
            return max(LONGEST_BATCH - self.deals, 0)
        return formats.MAX_EXTRA_DEALS if self.setup.knockout_format else 0

    @property
    def shape(self) -> str:
        """The format in words."""
        if self.has_bands:
            return "Gauntlet with bands"
        first = "Groups" if len(self.setup.group_names) > 1 else self.get_format_display()
        if self.setup.league_format and self.setup.knockout_format:
            return f"{first}, then {self.get_knockout_display().lower()} of {self.qualifiers}"
        return first

    @property
    def zone(self) -> ZoneInfo:
        return ZoneInfo(self.time_zone)

    @property
    def entry_ends(self) -> datetime | None:
        """When entry closes for a player with no extension."""
        return min(filter(None, [self.deadline, self.starts_at, self.closed_at]), default=None)

    @property
    def entry_has_ended(self) -> bool:
        return self.entry_ends is not None and self.entry_ends < timezone.now()

    @property
    def enters_all_pupils(self) -> bool:
        """Whether every pupil's last upload is marked, with no need to enter it."""
        return self.has_bands and self.entry == Entry.OPEN and not self.entered_classes.exists()

    @property
    def awaits_start(self) -> bool:
        return self.status in NOT_STARTED

    @property
    def is_in_play(self) -> bool:
        return self.status in IN_PLAY

    @property
    def game_notice(self) -> str:
        """What a retired, missing or changed game means for it, or "" if nothing."""
        known = known_game(self.game)
        if self.awaits_start:
            reason, effect = known.why_closed(table_size=self.table_size), "So it cannot start."
        else:
            reason = known.why_unavailable(self.game_edition, self.table_size)
            effect = "So its games cannot be replayed. Its results stand."
            if self.public_status in IN_PLAY:
                effect = "So it waits until its rules are back, or until an organiser cancels it."
        return f"{reason} {effect}" if reason else ""

    def shows(self, round: int) -> bool:
        return self.shown_round is None or round <= self.shown_round

    @property
    def is_holding(self) -> bool:
        """Whether any result is held back, or may yet be."""
        if self.status in (Status.FINISHED, Status.CANCELLED):
            return not self.shows(self.round)
        return self.shown_round is not None

    @property
    def public_status(self) -> Status:
        """The status that the public sees: running, while results are held back.

        That the last match has ended would tell whether a second final was needed.
        """
        if self.status == Status.FINISHED and self.is_holding:
            return Status.RUNNING
        return Status(self.status)

    @property
    def seed_hash(self) -> str | None:
        return proof.seed_hash(self.secret_seed) if self.secret_seed else None

    @property
    def public_seed(self) -> str | None:
        if self.has_bands:
            return self.secret_seed if self.deals_shown_at else None
        has_ended = self.status in (Status.FINISHED, Status.CANCELLED) and not self.is_holding
        return self.secret_seed if self.secret_seed and has_ended else None
