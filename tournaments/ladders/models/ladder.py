from collections.abc import Iterable, Mapping
from functools import cached_property
from typing import Any, ClassVar, Self

from django.db import models
from django.db.models import Count, F, Q, QuerySet
from django.db.models.functions import Now
from django.db.models.lookups import Exact

from arena_game import GAMES
from arena_game.contract import TABLE_SIZES
from tournaments.games.known import known_game, known_games
from tournaments.games.models import KnownGame
from tournaments.jobs.queues import Queue
from tournaments.matches.models import Match
from tournaments.matches.terms import ChosenTerms
from tournaments.players.names import HOUSE, LONGEST_NAME
from tournaments.spaces.scoping import SpaceManager
from tournaments.submissions.models import Version

MOST_FAILED_MATCHES = 5  # in the game's own code, after which a ladder waits for staff


class LadderStatus(models.TextChoices):
    OPEN = "open"
    PAUSED = "paused"
    CLOSING = "closing"  # its final is being played
    CLOSED = "closed"


class LadderQuerySet(QuerySet["Ladder"]):
    def before_final(self) -> Self:
        """The ladders that still enter new versions, and rate a tournament's matches."""
        return self.filter(status__in=[LadderStatus.OPEN, LadderStatus.PAUSED])

    def current(self) -> Self:
        """Those whose rules and table size the server has."""
        installed = Q(pk=None)
        for known in known_games().values():
            if known.installed:
                sizes = known.table_sizes
                installed |= Q(game=known.slug, game_edition=known.edition, table_size__in=sizes)
        return self.filter(installed)

    def main_first(self) -> Self:
        """Of a game's open ladders, the main one is named as the game, or has the fewest seats."""
        return self.order_by(Exact(F("slug"), F("game")).desc(), "table_size", "pk")

    def failing(self) -> Self:
        """Those that have lost so many matches to their game's errors that more would be futile."""
        failed = Match.objects.failed_in_the_game().filter(queue=Queue.LADDERS).values("ladder")
        often = failed.annotate(count=Count("pk")).filter(count__gte=MOST_FAILED_MATCHES)
        return self.filter(pk__in=often.values("ladder"))


class Ladder(ChosenTerms):
    """A standing competition for one game at one table size."""

    slug = models.SlugField(help_text="Its name in addresses and commands, such as spring-league.")
    name = models.CharField(
        max_length=60, blank=True, help_text="If empty, its game and table size name it."
    )
    table_size = models.PositiveSmallIntegerField(
        default=2, choices=[(seats, f"{seats} seats") for seats in TABLE_SIZES]
    )
    anchor = models.CharField(
        max_length=LONGEST_NAME, editable=False, help_text="The house bot that fixes its scale."
    )
    status = models.CharField(
        max_length=10, choices=LadderStatus, default=LadderStatus.OPEN, editable=False
    )
    # Once it is closing, only its own matches with ids from `final_from` on count. A final that
    # is ended too soon sets it back to 0.
    final_from = models.PositiveBigIntegerField(default=0, editable=False)
    final_games = models.PositiveIntegerField(default=0, editable=False)  # at the most
    final_played = models.PositiveIntegerField(default=0, editable=False)  # of those games
    closed_at = models.DateTimeField(null=True, editable=False)
    # Of its Elo scale, in a game scored by points. The first result fixes it for good.
    stretch = models.FloatField(null=True, editable=False)

    # Each change to its results or its field is a revision. The fit and the scheduler note the
    # last one that left them nothing to do.
    revision = models.PositiveBigIntegerField(default=1, editable=False)
    fitted_revision = models.PositiveBigIntegerField(default=0, editable=False)
    idle_revision = models.PositiveBigIntegerField(default=0, editable=False)
    fit_after = models.DateTimeField(db_default=Now(), editable=False)
    roster = models.CharField(max_length=100, default="", editable=False)  # see roster.py

    objects: ClassVar = SpaceManager.from_queryset(LadderQuerySet)()

    class Meta:
        ordering = ["game", "table_size", "slug"]
        constraints = [
            models.UniqueConstraint(fields=["slug", "space"], name="one_ladder_per_slug")
        ]

    def __str__(self) -> str:
        return self.name or f"{self.get_game_display()}, {self.name_within_game}"

    def save(self, *args: Any, **kwargs: Any) -> None:
        self.anchor = self.anchor or GAMES[self.game].anchor
        super().save(*args, **kwargs)

    def get_absolute_url(self) -> str:
        return self.reverse("ladder", self.slug)

    @property
    def name_within_game(self) -> str:
        edition = f", edition {self.game_edition}" if self.game_edition > 1 else ""
        return self.name or f"{self.table_size} seats{edition}"

    @cached_property
    def why_stopped(self) -> str:
        """Why its game keeps it from playing, or "" if nothing does."""
        if self.status == LadderStatus.CLOSED:
            return ""
        if reason := known_game(self.game).why_closed(self.game_edition, self.table_size):
            return reason
        if Ladder.objects.failing().filter(pk=self.pk).exists():
            return "The game's own code keeps failing, which is no bot's fault."
        return ""

    @property
    def games_per_match(self) -> int:
        """At the most. Slow bots play shorter matches."""
        return self.deals * self.table_size

    @property
    def in_final(self) -> bool:
        return self.status in (LadderStatus.CLOSING, LadderStatus.CLOSED)

    @property
    def has_final_games_left(self) -> bool:
        return self.status == LadderStatus.CLOSING and self.final_played < self.final_games

    @property
    def counts_earlier_games(self) -> bool:
        """Whether earlier games count too, as its final ended too soon to rank everyone."""
        return self.in_final and not self.final_from

    @property
    def is_idle(self) -> bool:
        return self.idle_revision == self.revision

    @property
    def is_fitted(self) -> bool:
        return self.fitted_revision == self.revision

    @property
    def row(self) -> LadderQuerySet:
        return Ladder.objects.filter(pk=self.pk)

    def is_closed_by(self, game: KnownGame | None) -> bool:
        """Whether its game is retired, or no longer has its rules or table size."""
        return bool(game and game.why_closed(self.game_edition, self.table_size))

    def listing_order(self, known: Mapping[str, KnownGame]) -> tuple[bool, bool]:
        """A key that sorts those that can be played first, and then those that are not closed."""
        game = known.get(self.game)
        is_stopped = not game or self.is_closed_by(game)
        return is_stopped, self.status == LadderStatus.CLOSED

    def lock(self) -> None:
        """Lock the ladder and read it afresh.

        Until the transaction ends, its ratings are locked too.
        """
        state = [field.name for field in self._meta.fields if not field.editable]
        self.refresh_from_db(fields=state, from_queryset=self.row.select_for_update(no_key=True))

    def revise(self) -> None:
        """Raise its revision, so that it is fitted and scheduled again."""
        self.row.update(revision=F("revision") + 1)

    def anchor_id(self) -> int | None:
        """The original whose Elo is held still. All later versions of the anchor count as it."""
        anchors = Version.objects.filter(
            bot__space=self.space_id,
            bot__owner__username=HOUSE,
            bot__game=self.game,
            bot__name=self.anchor,
        )
        return anchors.order_by("pk").values_list("pk", flat=True).first()

    def fix_anchor(self) -> None:
        """Mark the anchor's rating as exact.

        Its Elo is known by definition, before any game or fit.
        """
        self.ratings.filter(original=self.anchor_id()).update(margin=0, imprecise=False)


def main_ladders(main_first: Iterable[Ladder]) -> set[Ladder]:
    """Of a space's ladders that can be played, the main one of each game."""
    main: dict[str, Ladder] = {}
    for ladder in main_first:
        if not ladder.in_final:
            main.setdefault(ladder.game, ladder)
    return set(main.values())
