import secrets
import zlib
from collections.abc import Iterable, Sequence
from functools import cached_property
from typing import Any, ClassVar, Self

import msgspec
from django.db import models, transaction
from django.db.models import Exists, OuterRef
from django.db.models.functions import Now
from django.utils import timezone

from engine.luck.stored import MatchLuck
from engine.rating.tally import MatchTally
from engine.records import GameRecord
from engine.referee import FaultReport, MoveNote
from tournaments.jobs.messages import announce
from tournaments.jobs.models import Job, JobQuerySet, JobStatus
from tournaments.matches.packing import PackedRecords
from tournaments.matches.terms import Terms
from tournaments.players.sight import current_sight
from tournaments.spaces.scoping import InASpace, SpaceManager
from tournaments.submissions.models import Bot, Version

UNFINISHED = models.Q(finished_at=None)


def new_seed() -> str:
    return secrets.token_hex(32)


class MatchQuerySet(JobQuerySet["Match"]):
    def schedule(self, terms: Terms, version_ids: Sequence[int], **fields: Any) -> "Match":
        """Create a match. `fields` has its queue, and what it is part of.

        The workers are told at once, unless `released_at` is None: then it awaits its turn.
        """
        match = Match(**terms.terms(), **fields)
        self.schedule_all([(match, version_ids)])
        return match

    def schedule_all(self, tables: Sequence[tuple["Match", Sequence[int]]]) -> None:
        """Schedule unsaved matches, each with its versions, in about the time of one."""
        seated = {version_id for _, version_ids in tables for version_id in version_ids}
        bots = dict(Version.objects.filter(pk__in=seated).values_list("pk", "bot"))
        with transaction.atomic():
            for match, _ in tables:
                match.save(force_insert=True)
            Seat.objects.bulk_create(
                Seat(match=match, number=number, version_id=version_id, bot_id=bots[version_id])
                for match, version_ids in tables
                for number, version_id in enumerate(version_ids)
            )
            if released := [match for match, _ in tables if match.released_at]:
                announce(*released)

    def awaiting_turn(self) -> Self:
        return self.filter(UNFINISHED, status=JobStatus.WAITING, released_at=None)

    def released(self) -> Self:
        """Those that workers have been told of, and have not finished."""
        return self.under_way().filter(UNFINISHED, Match.RELEASED)

    def release(self, matches: Sequence["Match"]) -> None:
        """Tell the workers of matches whose turn has come."""
        if matches:
            self.filter(pk__in=[match.pk for match in matches]).update(released_at=Now())
            announce(*matches)

    def latest_results(self, count: int, bot: Bot | None = None, before: int | None = None) -> Self:
        """The latest finished matches.

        It reads only the end of an index, however many there are.
        """
        matches = self.done() if before is None else self.done().filter(pk__lt=before)
        if bot is None:
            return matches.for_listing()[:count]
        seats = matches.in_sight().newest_seats().filter(bot=bot)
        if before is not None:
            seats = seats.filter(match__id__lt=before)
        return self.filter(pk__in=seats.values("match").distinct()[:count]).for_listing()

    def newest_seats(self) -> models.QuerySet["Seat"]:
        """The seats, newest first.

        The caller narrows them to a bot or a version, and takes a slice.
        """
        # Without the + 0, PostgreSQL walks back through all matches to reach a retired bot's last.
        own_match = self.filter(pk=OuterRef("match") + 0)
        return Seat.with_held.filter(Exists(own_match)).order_by("-match_id")

    def in_sight(self) -> Self:
        """Only the reader's own matches, where other people's results are hidden."""
        sight = current_sight()
        if not sight.hides_results:
            return self
        own = Seat.with_held.filter(bot__in=Bot.objects.filter(owner__in=sight.own))
        return self.filter(pk__in=own.values("match"))

    def for_listing(self) -> Self:
        """The matches that the reader may see, newest first, with all that a list shows."""
        seats = Seat.with_held.select_related("version__bot__owner").defer(
            "version__log", "version__reason"
        )
        with_seats = self.in_sight().prefetch_related(models.Prefetch("seats", seats))
        return with_seats.select_related("ladder", "tournament", "void", "rated").order_by("-pk")


class PublicMatches(SpaceManager["Match"]):
    def get_queryset(self) -> models.QuerySet["Match"]:
        return super().get_queryset().filter(held=False)


class PublicSeats(SpaceManager["Seat"]):
    def get_queryset(self) -> models.QuerySet["Seat"]:
        return super().get_queryset().filter(match__held=False)


class Match(Job, Terms):
    """A match between versions, and the job of playing it.

    `objects` leaves out a held match, since even that it exists tells who won an earlier one. Jobs,
    the admin and relations such as `version.seats` use the first manager, `with_held`.
    """

    VERSIONS = "seats__version"
    RELEASED = models.Q(released_at__isnull=False)

    ladder = models.ForeignKey(
        "ladders.Ladder", models.PROTECT, null=True, blank=True, related_name="matches"
    )
    tournament = models.ForeignKey(
        "brackets.Tournament", models.PROTECT, null=True, blank=True, related_name="+"
    )
    held = models.BooleanField(default=False, help_text="Its tournament has yet to reveal it.")
    seed = models.CharField(max_length=64, default=new_seed, editable=False)
    released_at = models.DateTimeField(
        null=True, default=timezone.now, editable=False, help_text="When its turn came."
    )
    payer = models.BigIntegerField(
        null=True, editable=False, help_text="The id of the bots' owner whose turn it is, if any."
    )
    expected_seconds = models.FloatField(null=True, editable=False)
    # The result. The tally is enough to rate the match again without its records.
    tally = models.JSONField(null=True, editable=False)
    decisions = models.PositiveIntegerField(default=0)
    seconds = models.FloatField(default=0)

    with_held = SpaceManager.from_queryset(MatchQuerySet)()
    objects: ClassVar = PublicMatches.from_queryset(MatchQuerySet)()

    class Meta(Job.Meta):
        verbose_name_plural = "matches"
        indexes = [
            *Job.Meta.indexes,
            models.Index(fields=["space", "status", "id"], name="match_listing"),
            models.Index(
                fields=["status", "released_at", "space", "queue", "id"],
                condition=UNFINISHED,
                name="match_turns",
            ),
        ]

    def __str__(self) -> str:
        return f"Match {self.pk}"

    def get_absolute_url(self) -> str:
        return self.reverse("match", self.pk)

    def read_tally(self) -> MatchTally:
        return msgspec.convert(self.tally, MatchTally)

    @cached_property
    def adjusted_scores(self) -> list[float] | None:
        """Each seat's score with luck taken out, if the luck was measured."""
        adjusted = self.read_tally().adjusted if self.tally else None
        return adjusted.scores() if adjusted else None

    @cached_property
    def owned_seats(self) -> list["Seat"]:
        """The seats with their owners, read once for all that follows from the result."""
        return list(self.seats.select_related("version__bot__owner"))

    @property
    def games(self) -> int:
        return self.deals * len(self.owned_seats)

    @property
    def played_in(self) -> models.Model | None:
        return self.tournament or self.ladder

    @property
    def void_reason(self) -> str | None:
        """Why its result counts for no rating, after a correction. None if it stands."""
        if void := getattr(self, "void", None):
            return f"An organiser voided it: “{void.reason}”"
        if (rated := getattr(self, "rated", None)) and not rated.counted:
            return "A bot at its table is disqualified."
        if self.tally and not self.is_done:
            return "Its tournament replayed it or dropped it."
        return None

    @property
    def seats_by_score(self) -> list["Seat"]:
        return sorted(self.seats.all(), key=lambda seat: -(seat.score or 0))


class Seat(InASpace):
    """A version's place in a match. `number` is its seat in the first game."""

    SPACE_KEY = "match"

    match = models.ForeignKey(Match, models.CASCADE, related_name="seats")
    number = models.PositiveSmallIntegerField()
    version = models.ForeignKey(Version, models.PROTECT, related_name="seats", db_index=False)
    # The version's own, repeated so that one index holds the matches of all its versions in order.
    bot = models.ForeignKey(Bot, models.PROTECT, related_name="+", db_index=False)
    score = models.FloatField(null=True, blank=True, help_text="Mean share of rivals beaten.")
    faults = models.JSONField(default=dict, blank=True, help_text="How many of each kind.")
    forfeits = models.PositiveIntegerField(default=0)
    seconds = models.FloatField(default=0, help_text="The worker time that it used.")
    logged = models.BooleanField(default=False, help_text="It had a log, kept or not.")

    with_held = SpaceManager["Seat"]()
    objects: ClassVar = PublicSeats()

    class Meta:
        ordering = ["number"]
        constraints = [models.UniqueConstraint(fields=["match", "number"], name="one_per_seat")]
        indexes = [
            models.Index(fields=["bot", "match"], name="matches_of_a_bot"),
            models.Index(fields=["version", "match"], name="matches_of_a_version"),
        ]

    def __str__(self) -> str:
        return f"Seat {self.number} of match {self.match_id}"

    @property
    def adjusted(self) -> float | None:
        scores = self.match.adjusted_scores
        return scores[self.number] if scores else None

    @property
    def luck(self) -> float:
        """What was taken out of its score."""
        return 0 if self.score is None or self.adjusted is None else self.score - self.adjusted

    @property
    def fault_count(self) -> int:
        return sum(self.faults.values())


class SeatLog(InASpace):
    """A seat's log, faults and notes, for its owner and staff.

    A quick, silent, faultless bot has none.
    """

    SPACE_KEY = "seat"

    seat = models.OneToOneField(Seat, models.CASCADE, primary_key=True, related_name="log")
    text = models.TextField(blank=True)
    faults = models.JSONField(default=list, help_text="Each with its explanation.")
    moves = models.BinaryField(default=b"", help_text="Notes, times and log text, by move.")

    def __str__(self) -> str:
        return f"Log of {self.seat}"

    def write_moves(self, moves: Sequence[MoveNote]) -> None:
        self.moves = zlib.compress(msgspec.json.encode(moves)) if moves else b""

    def read_moves(self) -> list[MoveNote]:
        encoded = zlib.decompress(self.moves) if self.moves else b"[]"
        return msgspec.json.decode(encoded, type=list[MoveNote])

    def read_faults(self) -> list[FaultReport]:
        return msgspec.convert(self.faults, list[FaultReport])


class Records(InASpace):
    """A match's game records. They have their own table, so that lists never load them."""

    SPACE_KEY = "match"

    match = models.OneToOneField(Match, models.CASCADE, primary_key=True, related_name="records")
    packed = models.BinaryField(default=b"")
    luck = models.BinaryField(default=b"", help_text="Of each game, if it was measured.")

    def __str__(self) -> str:
        return f"Records of match {self.match_id}"

    def write(self, records: Iterable[GameRecord]) -> None:
        """Pack the records, without saving. It can be slow, so call it outside a transaction."""
        self.packed = PackedRecords.of(records).encode()

    def read(self) -> PackedRecords:
        """The packed records. Iterating gives them one at a time, in the order of writing."""
        return PackedRecords.decode(bytes(self.packed))

    def read_luck(self) -> MatchLuck | None:
        return MatchLuck.decode(bytes(self.luck)) if self.luck else None
