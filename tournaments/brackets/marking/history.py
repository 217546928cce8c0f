"""The games behind the bands, as the file that `arena verify` reads."""

from collections.abc import Iterator

from django.core.exceptions import PermissionDenied
from msgspec.structs import asdict, replace

from engine import formats, proof
from tournaments.brackets.marking.advancing import table_of
from tournaments.brackets.marking.people import participant_for
from tournaments.brackets.marking.scheme import Scheme
from tournaments.brackets.models import Attempt, AttemptState
from tournaments.brackets.reports import history
from tournaments.brackets.reports.report import TournamentReport
from tournaments.players.models import Player


def _attempts_open_to(report: TournamentReport) -> list[Attempt]:
    """Everyone's for those who see marks, and a pupil's own once the deals are no secret."""
    tournament = report.tournament
    marked = tournament.attempts.filter(state=AttemptState.MARKED)
    if not report.shows_marks:
        own = isinstance(report.visitor, Player) and participant_for(tournament, report.visitor)
        if not (own and tournament.deals_shown_at):
            raise PermissionDenied("A pupil can download their own games, once the seed is public.")
        marked = marked.filter(owner=own.owner_id)
    return list(marked.select_related("version__bot__owner"))


def gzipped_history(report: TournamentReport) -> Iterator[bytes]:
    """The download, a few games at a time. It refuses a reader at once, before the first."""
    return _chunks(report, _attempts_open_to(report))


def _chunks(report: TournamentReport, attempts: list[Attempt]) -> Iterator[bytes]:
    tournament, scheme = report.tournament, Scheme(report.tournament)
    bands = [
        proof.BandTerms(band.name, band.mark, threshold.rival, band.score)
        for band, threshold in zip(scheme.bands, scheme.thresholds, strict=True)
    ]
    opening = replace(
        history.opening_of(report, [history.named(a.version.bot, a.version) for a in attempts]),
        setup=replace(tournament.setup, ranking=formats.Ranking.ADJUSTED),
    )
    yield history.line(proof.MarkingOpening(**asdict(opening), bands=bands))
    for attempt in attempts:
        yield history.line(proof.Marked(attempt.band, attempt.salt))
        for batch in attempt.batches.select_related("match"):
            table, records = table_of(tournament, attempt, batch), batch.match.records
            seating = proof.seating(tournament.secret_seed, table)
            by_seat = batch.match.read_tally().scores()
            scores = [by_seat[seating.index(place)] for place in range(len(seating))]
            yield history.line(proof.Played(batch.match_id, table.key, scores, records.read_luck()))
            yield from history.games(records)
    yield history.line(proof.Ending([]))
