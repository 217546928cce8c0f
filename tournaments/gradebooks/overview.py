"""How a class stands: who needs a word from the organiser, and the spread of marks."""

from collections import Counter
from dataclasses import dataclass
from functools import cached_property
from math import ceil

from django.db.models import Max

from tournaments.brackets.marking.checks import latest_checks
from tournaments.brackets.marking.marks import Mark, marks_of
from tournaments.brackets.marking.scheme import Scheme
from tournaments.brackets.models import BandCheck, Tournament
from tournaments.brackets.templatetags.marks import mark as in_figures
from tournaments.submissions.models import Submission, Version, VersionStatus

MOST_BARS = 10


@dataclass(frozen=True)
class Row:
    mark: Mark
    upload: Version | None  # their last
    check: BandCheck | None  # their last, before the start

    @property
    def is_rejected(self) -> bool:
        return self.upload is not None and self.upload.status == VersionStatus.REJECTED

    @property
    def is_below_a_pass(self) -> bool:
        if self.mark.counted:
            return self.mark.band is None
        return self.check is not None and self.check.band is None


@dataclass(frozen=True)
class Bar:
    label: str
    count: int
    percent: float  # of the longest bar


class Overview:
    def __init__(self, tournament: Tournament) -> None:
        self.tournament, self.scheme = tournament, Scheme(tournament)

    @cached_property
    def rows(self) -> list[Row]:
        uploads = self._last_uploads()
        checks = {} if self.tournament.started_at else latest_checks(self.tournament)
        return [
            Row(mark, uploads.get(owner := mark.participant.owner_id), checks.get(owner))
            for mark in marks_of(self.tournament)
        ]

    @property
    def groups(self) -> list[tuple[str, list[Row]]]:
        return [
            ("Nothing uploaded", [row for row in self.rows if not row.upload]),
            ("Last upload rejected", [row for row in self.rows if row.is_rejected]),
            ("Below a pass", [row for row in self.rows if row.is_below_a_pass]),
        ]

    @cached_property
    def bars(self) -> list[Bar]:
        counts = self._by_mark() if self.tournament.started_at else self._by_checked_band()
        most = max((count for _, count in counts), default=0) or 1
        return [Bar(label, count, round(100 * count / most, 1)) for label, count in counts]

    def _by_checked_band(self) -> list[tuple[str, int]]:
        bands = Counter(row.check.band for row in self.rows if row.check)
        return [
            *reversed([(band.name, bands[at]) for at, band in enumerate(self.scheme.bands)]),
            ("Below a pass", bands[None]),
            ("Not checked", len(self.rows) - bands.total()),
        ]

    def _by_mark(self) -> list[tuple[str, int]]:
        """A bar for each mark, or for each tenth of the full mark if there are many."""
        marks = Counter(row.mark.mark for row in self.rows if row.mark.mark is not None)
        if len(marks) <= MOST_BARS:
            return [(in_figures(mark), marks[mark]) for mark in sorted(marks, reverse=True)]
        step = max(self.scheme.full_mark, *marks) / MOST_BARS
        steps = Counter(max(ceil(round(mark / step, 6)), 1) for mark in marks.elements())
        return [(f"up to {in_figures(at * step)}", steps[at]) for at in range(MOST_BARS, 0, -1)]

    def _last_uploads(self) -> dict[int, Version]:
        """By owner."""
        of_game = Submission.objects.filter(version__bot__game=self.tournament.game).order_by()
        last = of_game.values("version__bot__owner").annotate(last=Max("pk")).values("last")
        versions = Version.objects.filter(submissions__in=last).select_related("bot__owner")
        return {version.bot.owner_id: version for version in versions.defer("log", "reason")}
