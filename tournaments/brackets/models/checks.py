"""A pupil's check of their band, before it is marked. It counts for nothing."""

from functools import cached_property
from typing import ClassVar, Self

import msgspec
from django.db import models
from django.db.models import Exists, OuterRef

from engine.banding import MARGIN, Verdict
from tournaments.brackets.models.marking import Assessed, AssessedDeals, Evidence
from tournaments.brackets.models.tournament import Tournament
from tournaments.jobs.models import UNDER_WAY, JobStatus
from tournaments.matches.models import Match, new_seed
from tournaments.players.models import Player
from tournaments.spaces.scoping import SpaceManager
from tournaments.submissions.models import Version


class CheckedBand(msgspec.Struct, frozen=True):
    name: str
    score: float
    rival: str

    def __str__(self) -> str:
        return self.name

    def score_needed(self, found: Evidence) -> float:
        return max(self.score - found.score, 0) if found.verdict is Verdict.BELOW else 0


class CheckTerms(msgspec.Struct, frozen=True):
    """All that decides a band, as it was when a check began. The organiser can still change it."""

    bands: list[CheckedBand]
    rivals: dict[str, int]  # each one's version
    table_size: int
    match: dict[str, int | str]

    @property
    def rival_names(self) -> list[str]:
        """In the order of the bands, which a stored dict does not keep."""
        return list(dict.fromkeys(band.rival for band in self.bands))


class BandCheckQuerySet(models.QuerySet["BandCheck"]):
    def with_progress(self) -> Self:
        """Each with `is_playing`. One that is neither playing nor done was called off."""
        unfinished = [*UNDER_WAY, JobStatus.PARKED]
        batches = CheckBatch.objects.filter(band_check=OuterRef("pk"), match__status__in=unfinished)
        return self.annotate(is_playing=Exists(batches))


class BandCheck(Assessed):
    SPACE_KEY = "tournament"

    tournament = models.ForeignKey(Tournament, models.CASCADE, related_name="checks")
    owner = models.ForeignKey(Player, models.CASCADE, related_name="band_checks")
    version = models.ForeignKey(Version, models.PROTECT, related_name="+")
    created_at = models.DateTimeField(auto_now_add=True)
    seed = models.CharField(max_length=64, default=new_seed, help_text="Not the marking's.")
    stored_terms = models.JSONField()

    is_playing: bool
    objects: ClassVar = SpaceManager.from_queryset(BandCheckQuerySet)()

    def __str__(self) -> str:
        return f"Check of {self.version}"

    @cached_property
    def terms(self) -> CheckTerms:
        return msgspec.convert(self.stored_terms, CheckTerms)

    @property
    def status(self) -> str:
        return "done" if self.findings else "playing" if self.is_playing else "stopped"

    @property
    def band_name(self) -> str | None:
        return None if self.band is None else self.terms.bands[self.band].name

    @property
    def results(self) -> list[tuple[CheckedBand, Evidence]]:
        return list(zip(self.terms.bands, self.evidence, strict=False))

    @property
    def is_close(self) -> bool:
        """Whether other deals could well give a lower band."""
        if self.band is None:
            return False
        band, found = self.results[self.band]
        return band.score > 0 and found.score < band.score + MARGIN

    @property
    def next_up(self) -> tuple[CheckedBand, Evidence] | None:
        """The band above the one that was reached, and how the bot did against it."""
        above = self.results[0 if self.band is None else self.band + 1 :]
        return above[0] if above else None


class CheckBatch(AssessedDeals):
    SPACE_KEY = "band_check"

    band_check = models.ForeignKey(BandCheck, models.CASCADE, related_name="batches")
    match = models.OneToOneField(Match, models.PROTECT, related_name="check_batch")

    class Meta:
        ordering = ["pk"]
        verbose_name_plural = "check batches"

    def __str__(self) -> str:
        return f"Match {self.match_id} of check {self.band_check_id}"
