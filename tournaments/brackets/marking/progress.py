"""How far marking has come, for the Manage page. It names no pupil and no mark."""

from datetime import datetime

from django.db.models import Count
from django.utils import timezone

from tournaments.brackets.marking.scheme import Scheme
from tournaments.brackets.running.state import house_rivals
from tournaments.matches.models import Seat
from tournaments.submissions.models import Version


class Progress:
    def __init__(self, scheme: Scheme) -> None:
        self._scheme, tournament = scheme, scheme.tournament
        self.all = tournament.attempts.standing().count()
        self.done = self.all - tournament.attempts.unfinished().count()
        self._rivals = house_rivals(tournament)

    @property
    def open_until(self) -> datetime | None:
        last = self._scheme.last_cutoff
        return last if last and timezone.now() < last else None

    @property
    def broken_rivals(self) -> list[Version]:
        return [rival for rival in self._rivals if not rival.has_passed]

    @property
    def faulty_rivals(self) -> list[tuple[Version, int]]:
        """Each with the number of matches in which it had a fault."""
        seats = Seat.with_held.filter(match__tournament=self._scheme.tournament).exclude(faults={})
        by_version = seats.order_by().values_list("version")
        counts = dict(by_version.annotate(Count("match", distinct=True)))
        return [(rival, counts[rival.pk]) for rival in self._rivals if rival.pk in counts]
