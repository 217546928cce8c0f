"""The terms on which a gauntlet marks: its bands and rivals, and each owner's deadline."""

from collections.abc import Iterable
from datetime import datetime, timedelta
from functools import cached_property
from math import ceil

from engine.banding import Threshold
from tournaments.brackets.entry.lineup import admissions_by_owner, deadline_with
from tournaments.brackets.models import Attempt, Band, Status, Tournament
from tournaments.submissions.models import Bot

DAY = timedelta(days=1)
DIGITS = 2  # of a mark, after the point


class Scheme:
    """It reads each thing once, so make a new one after a change."""

    def __init__(self, tournament: Tournament) -> None:
        self.tournament = tournament

    @cached_property
    def bands(self) -> list[Band]:
        return list(self.tournament.bands.select_related("rival__owner"))

    @cached_property
    def rivals(self) -> list[Bot]:
        """Each once, in the order of the bands. The tournament's `house_bots` are the same."""
        return list(dict.fromkeys(band.rival for band in self.bands))

    @cached_property
    def thresholds(self) -> list[Threshold[int]]:
        return [Threshold(self.rivals.index(band.rival), band.score) for band in self.bands]

    @property
    def full_mark(self) -> float:
        """Without the part for a place that nobody can get, as its tournament is gone."""
        top, source = self.bands[-1].mark, self.tournament.place_in
        if source is None or source.status == Status.CANCELLED:
            return top
        return top + (self.tournament.place_mark or 0)

    @cached_property
    def extensions(self) -> dict[int, datetime]:
        """By owner. From the start on, a team's is stored on the team."""
        if self.tournament.started_at:
            admissions = {one.player_id: one for one in self.tournament.admissions.all()}
        else:
            admissions = admissions_by_owner(self.tournament)
        return {owner: one.extension for owner, one in admissions.items() if one.extension}

    def deadline(self, owner_id: int | None = None) -> datetime | None:
        """An owner's own, or else the common one. None while entry is open until the start."""
        return deadline_with(self.tournament, self.extensions.get(owner_id or 0))

    def cutoffs(self, owner_id: int | None = None) -> list[datetime]:
        """The moments at each of which the owner's last working upload is marked, in order.

        The common ones stay among them, so that more time never lowers a mark.
        """
        deadlines = filter(None, {self.deadline(), self.deadline(owner_id)})
        days = range(self.tournament.late_days + 1)
        return sorted({deadline + late * DAY for deadline in deadlines for late in days})

    @property
    def last_cutoff(self) -> datetime | None:
        """After it, nobody's upload counts."""
        return max(
            (at for one in [None, *self.extensions] for at in self.cutoffs(one)), default=None
        )

    def due_at(self, attempt: Attempt) -> datetime:
        """The cutoff at which it counts."""
        cutoffs = self.cutoffs(attempt.owner_id)
        return next((at for at in cutoffs if attempt.uploaded_at <= at), cutoffs[-1])

    def days_late(self, attempt: Attempt) -> int:
        """A day that has begun counts as a whole one."""
        deadline = self.deadline(attempt.owner_id) or attempt.uploaded_at
        return max(0, ceil((attempt.uploaded_at - deadline) / DAY))

    def penalty(self, attempt: Attempt, band: Band | None) -> float:
        """The marks that the attempt loses for being late, if it reaches this band."""
        share = min(attempt.days_late * self.tournament.late_penalty / 100, 1)
        return round(share * band.mark, DIGITS) if band else 0

    def worth(self, attempt: Attempt, band: Band | None) -> float:
        return round(band.mark - self.penalty(attempt, band), DIGITS) if band else 0

    def band_of(self, attempt: Attempt) -> Band | None:
        return None if attempt.band is None else self.bands[attempt.band]

    def best(self, attempts: Iterable[Attempt]) -> Attempt | None:
        """The marked attempt worth most. Of equals, the least late, and then the newest."""

        def merit(attempt: Attempt) -> tuple[float, int, datetime]:
            worth = self.worth(attempt, self.band_of(attempt))
            return worth, -attempt.days_late, attempt.uploaded_at

        return max((each for each in attempts if each.is_marked), key=merit, default=None)
