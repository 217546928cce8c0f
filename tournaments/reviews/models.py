"""A review holds actions and numbers, but no name. So aliases and deletions need not change it."""

import zlib
from typing import ClassVar, Self

import msgspec
from django.db import models
from django.db.models import Q
from msgspec.structs import replace

from engine.review import GameReview
from tournaments.games.models import OfAnEdition
from tournaments.jobs.models import Job, JobQuerySet, JobStatus
from tournaments.matches.models import Records, Seat
from tournaments.players.models import Player
from tournaments.spaces.scoping import SpaceManager
from tournaments.submissions.models import Version
from tournaments.tables.models import Table

OTHER_EVALUATOR = "The game’s evaluator has changed since this review was asked for."
BROKEN = "An error in the arena stopped this review. The staff can see it on their status page."


class Extract(msgspec.Struct, frozen=True):
    """What a summary needs of a review. To read hundreds of whole ones would slow a page down."""

    review: GameReview  # with only the result, the sum of the luck and the mistakes
    choices: int

    @classmethod
    def of(cls, whole: GameReview) -> "Extract":
        luck = [sum(of_a_seat) for of_a_seat in zip(*whole.luck, strict=True)]
        mistakes = [move for move in whole.moves if move.kind]
        review = replace(whole, chances=whole.chances[-1:], luck=[luck], moves=mistakes)
        return cls(review, len(whole.moves))


class ReviewQuerySet(JobQuerySet["Review"]):
    def awaiting_turn(self) -> Self:
        return self.filter(status=JobStatus.WAITING, released_at=None)

    def queued(self) -> Self:
        """Those that workers have been told of, and have not yet tried."""
        return self.filter(Review.RELEASED, status=JobStatus.WAITING, attempts=0)


class Review(Job, OfAnEdition):
    """The review of one seat's moves in one game, and the job of making it.

    The game is one of a match, or a person's table. The row is deleted with the game's record.
    """

    RELEASED = Q(released_at__isnull=False)

    payer = models.ForeignKey(Player, models.CASCADE, related_name="+")
    players = models.PositiveSmallIntegerField()
    table = models.OneToOneField(Table, models.CASCADE, null=True, related_name="+")
    records = models.ForeignKey(Records, models.CASCADE, null=True, related_name="+")
    seat = models.ForeignKey(Seat, models.CASCADE, null=True, related_name="+", db_index=False)
    deal = models.PositiveIntegerField(default=0)
    leg = models.PositiveSmallIntegerField(default=0)
    # People mostly pick games that they lost, so a version's summary counts only its own sample.
    sample_of = models.ForeignKey(Version, models.SET_NULL, null=True, related_name="+")
    reviewer = models.CharField(max_length=64, help_text="The digest of what makes it.")
    released_at = models.DateTimeField(null=True, help_text="When its turn came.")
    seconds = models.FloatField(default=0)
    packed = models.BinaryField(default=b"")
    extract = models.BinaryField(default=b"")
    problem = models.TextField(blank=True, help_text="Why it ended with no result.")

    objects: ClassVar = SpaceManager.from_queryset(ReviewQuerySet)()

    class Meta(Job.Meta):
        constraints = [models.UniqueConstraint(fields=["seat", "deal", "leg"], name="one_review")]

    def __str__(self) -> str:
        return f"Review {self.pk}"

    @property
    def key(self) -> tuple[int | None, int | None, int, int]:
        """What it is a review of."""
        return self.table_id, self.seat_id, self.deal, self.leg

    def write(self, result: GameReview) -> None:
        self.packed = zlib.compress(msgspec.json.encode(result))
        self.extract = zlib.compress(msgspec.json.encode(Extract.of(result)))

    def read(self) -> GameReview:
        return msgspec.json.decode(zlib.decompress(self.packed), type=GameReview)

    def read_extract(self) -> Extract:
        return msgspec.json.decode(zlib.decompress(self.extract), type=Extract)

    def why_failed(self, reviewer: str) -> str:
        """Why it must be made again, now that the server has this reviewer, or else ""."""
        if self.reviewer != reviewer:
            return OTHER_EVALUATOR
        return BROKEN if self.status == JobStatus.PARKED else self.problem
