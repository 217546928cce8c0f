"""Each person's mark. Every page, route and export reads it from here."""

from collections import defaultdict
from dataclasses import dataclass
from functools import cached_property

from django.utils import timezone

from engine.banding import Verdict
from tournaments.brackets.marking.people import has_changed_team, participants_of
from tournaments.brackets.marking.places import Place, places_in
from tournaments.brackets.marking.scheme import DIGITS, Scheme
from tournaments.brackets.models import (
    Absence,
    Attempt,
    Band,
    Evidence,
    Override,
    Participant,
    Tournament,
)
from tournaments.players.models import Player


@dataclass(frozen=True)
class Result:
    """What one upload is worth."""

    attempt: Attempt
    scheme: Scheme

    @property
    def band(self) -> Band | None:
        return self.scheme.band_of(self.attempt)

    @property
    def days_late(self) -> int:
        return self.attempt.days_late

    @property
    def penalty(self) -> float:
        return self.scheme.penalty(self.attempt, self.band)

    @property
    def worth(self) -> float:
        return self.scheme.worth(self.attempt, self.band)

    @property
    def is_flagged(self) -> bool:
        """Whether its band was given by the benefit of the doubt."""
        band = self.attempt.band
        return band is not None and self.attempt.evidence[band].verdict is Verdict.CAPPED

    @property
    def findings(self) -> list[tuple[Band, Evidence]]:
        return list(zip(self.scheme.bands, self.attempt.evidence, strict=False))

    @property
    def scores(self) -> list[float | None]:
        """The score without luck against each of the scheme's rivals, from 0 to 1."""
        longest = sorted(self.findings, key=lambda finding: finding[1].deals)
        by_rival = {band.rival: evidence.score for band, evidence in longest}
        return [by_rival.get(rival) for rival in self.scheme.rivals]


@dataclass(frozen=True)
class Mark:
    participant: Participant  # with `player`, `team`, `real_name`, `student_id` and `entry`
    scheme: Scheme
    results: list[Result]  # of each upload that may count, oldest first
    place: Place | None
    awaits_place: bool
    override: Override | None

    @cached_property
    def counted(self) -> Result | None:
        """The result that gives the mark."""
        best = self.scheme.best(result.attempt for result in self.results)
        return Result(best, self.scheme) if best else None

    @property
    def name(self) -> str:
        return self.participant.real_name or self.participant.player.username

    @property
    def band(self) -> Band | None:
        return self.counted.band if self.counted else None

    @property
    def scores(self) -> list[float | None]:
        return self.counted.scores if self.counted else [None] * len(self.scheme.rivals)

    @property
    def is_flagged(self) -> bool:
        return bool(self.counted and self.counted.is_flagged)

    @property
    def days_late(self) -> int:
        return self.counted.days_late if self.counted else 0

    @property
    def penalty(self) -> float:
        return self.counted.penalty if self.counted else 0

    @property
    def is_being_marked(self) -> bool:
        return any(result.attempt.is_unfinished for result in self.results)

    @property
    def awaits_upload(self) -> bool:
        """Whether they have more time, and no upload so far."""
        until = self.scheme.extensions.get(self.participant.owner_id)
        return not self.results and until is not None and timezone.now() < until

    @property
    def has_changed_team(self) -> bool:
        return has_changed_team(self.participant)

    @property
    def is_final(self) -> bool:
        """Whether no upload and no place is still to count. Late work may yet raise it."""
        is_waiting = self.is_being_marked or self.awaits_upload or self.awaits_place
        return self.override is not None or not (is_waiting or self.earned is None)

    @property
    def earned(self) -> float | None:
        """The mark without any override. None until there is one; with no upload it is 0."""
        if not self.scheme.tournament.started_at or (self.is_being_marked and not self.counted):
            return None
        for_band = self.counted.worth if self.counted else 0
        return round(for_band + (self.place.mark if self.place else 0), DIGITS)

    @property
    def mark(self) -> float | None:
        return self.override.mark if self.override else self.earned

    @property
    def note(self) -> str:
        """What the figures do not say."""
        if self.participant.player.is_deleted:
            return Absence.DELETED.label
        if self.is_being_marked:
            return "Being marked"
        if self.awaits_upload:
            return "Has more time"
        if not self.results and (self.participant.absence or self.earned is not None):
            return Absence(self.participant.absence or Absence.NO_BOT).label
        return "Awaits the place" if self.awaits_place else ""

    def cells(self) -> dict[str, object]:
        """As the API and the sheets give it."""
        person, version = self.participant, self.counted.attempt.version if self.counted else None
        same = ["days_late", "penalty", "earned", "mark", "note"]
        return {name: getattr(self, name) for name in same} | {
            "player": person.player.username,
            "real_name": person.real_name,
            "student_id": person.student_id,
            "team": person.team and person.team.public_name,
            "bot": version and str(version.bot),
            "version": version and version.number,
            "scores": dict(zip(map(str, self.scheme.rivals), self.scores, strict=True)),
            "band": self.band and self.band.name,
            "flagged": self.is_flagged,
            "place": self.place and self.place.rank,
            "place_mark": self.place and self.place.mark,
            "override_reason": self.override and self.override.reason,
            "final": self.is_final,
        }


def marks_of(tournament: Tournament) -> list[Mark]:
    """Each person's mark, by name. It is for those who may see marks, and asks nobody's rights."""
    scheme, places = Scheme(tournament), places_in(tournament)
    results = results_by_owner(scheme)
    overrides = {override.player_id: override for override in tournament.overrides.all()}
    marks = [
        Mark(
            one,
            scheme,
            results[one.owner_id],
            place=(places or {}).get(one.player_id),
            awaits_place=places is None,
            override=overrides.get(one.player_id),
        )
        for one in participants_of(tournament)
    ]
    return sorted(marks, key=lambda mark: (mark.name.casefold(), mark.participant.player_id))


def mark_of(tournament: Tournament, player: Player) -> Mark | None:
    return next((m for m in marks_of(tournament) if m.participant.player_id == player.pk), None)


def results_by_owner(scheme: Scheme) -> defaultdict[int, list[Result]]:
    attempts = Attempt.objects.filter(tournament=scheme.tournament).standing()
    with_versions = attempts.select_related("version__bot__owner")
    results = defaultdict(list)
    for attempt in with_versions.defer("version__log", "version__reason"):
        results[attempt.owner_id].append(Result(attempt, scheme))
    return results
