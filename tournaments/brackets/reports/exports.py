"""A tournament's standings, results and sources, and its whole history, to download."""

import tempfile
import zipfile
from collections.abc import Callable, Iterable, Iterator
from typing import NamedTuple

import msgspec
from django.core.exceptions import PermissionDenied
from django.http import FileResponse, Http404, HttpResponse, JsonResponse, StreamingHttpResponse

from tournaments.brackets.marking import history as marking
from tournaments.brackets.models import Status
from tournaments.brackets.reports.history import gzipped_history
from tournaments.brackets.reports.marks import Cells, Marks
from tournaments.brackets.reports.report import TournamentReport
from tournaments.spaces import rules
from tournaments.submissions.models import Version
from tournaments.web.downloads import saved_as
from tournaments.web.spreadsheets import csv_response

STANDING = ["rank", "bot", "version", "seed", "status", "group", "points", "buchholz"]
STANDING += ["sonneborn_berger", "score", "low", "high", "played", "won", "drawn", "lost"]
ADJUSTED = ["adjusted", "adjusted_low", "adjusted_high"]
RESULT = ["match", "round", "round_name", "group", "bot", "score", "deals"]
PRIVATE = ["player", "real_name", "student_id", "digest", "uploaded_at", "faults"]
PRIVATE += ["class", "note"]


def standing_rows(report: TournamentReport) -> Iterator[Cells]:
    marks = Marks(report) if report.shows_marks else None
    for row in report.standings:
        entrant = row.entrant
        assert entrant.version is not None
        cells: Cells = msgspec.to_builtins(row.standing)
        cells |= {"bot": str(entrant), "version": entrant.version.number}
        if marks:
            cells["faults"] = report.faults[entrant.version.pk].total()
        yield from (cells | person for person in (marks.cells(entrant) if marks else [{}]))
    if marks and report.tournament.started_at:
        yield from marks.absent_cells()


def result_rows(report: TournamentReport) -> Iterator[Cells]:
    """A row for each seat of each match, so that tables of any size fit the same columns."""
    marks = Marks(report) if report.shows_marks else None
    for fixture in report.matches:
        table = fixture.table
        if table.result is None or fixture.match_id is None:
            continue
        for seat, bot in enumerate(fixture.names):
            cells: Cells = {"match": fixture.match_id, "round": table.round, "bot": bot}
            cells |= {"round_name": table.name, "group": table.group, "deals": table.result.deals}
            people: Iterable[Cells] = [{}]
            if marks and seat < len(table.entrants):
                entrant = report.entrants[table.entrants[seat] - 1]
                cells["faults"] = report.faults[entrant.version_id or 0][fixture.match_id]
                people = marks.cells(entrant)
            if fixture.is_adjusted:
                cells["adjusted"] = fixture.counted.get(seat)
            cells |= {"score": fixture.as_played.get(seat), "void": seat not in fixture.counted}
            yield from (cells | person for person in people)


class Sheet(NamedTuple):
    rows_of: Callable[[TournamentReport], Iterator[Cells]]
    columns: list[str]
    private_columns: list[str]
    adjusted_columns: list[str]  # added in a tournament that ranks by adjusted score


SHEETS = {
    "standings": Sheet(standing_rows, STANDING, STANDING + PRIVATE, ADJUSTED),
    "results": Sheet(result_rows, [*RESULT, "void"], [*RESULT, *PRIVATE, "void"], ["adjusted"]),
}


def sheet(report: TournamentReport, name: str, extension: str) -> HttpResponse:
    if report.tournament.has_bands:
        raise Http404("A gauntlet with bands has marks, and no standings or results.")
    rows_of, public, private, adjusted = SHEETS[name]
    columns = private if report.shows_marks else public
    if report.tournament.setup.ranks_by_adjusted:
        columns = columns + adjusted
    every = list(rows_of(report))
    if any(cells.get("team") for cells in every):
        columns = [*columns, "team"]
    if report.shows_marks and report.sight.aliases:
        columns = [*columns, "alias"]
    rows = [{column: cells.get(column) for column in columns} for cells in every]
    filename = f"{report.tournament.slug}-{name}.{extension}"
    if extension == "csv":
        return csv_response(filename, columns, (list(row.values()) for row in rows))
    return JsonResponse(rows, safe=False, headers=saved_as(filename))


def sources(report: TournamentReport) -> FileResponse:
    """A zip with a folder for each entrant, holding the version that played."""
    rules.SEE_SOURCE.require(report.visitor)
    if not report.tournament.started_at:
        raise Http404("The versions are frozen when the tournament starts.")
    file = tempfile.TemporaryFile()  # noqa: SIM115  (the response closes it)
    with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED) as archive:
        for entrant in report.entrants:
            version = Version.objects.select_related("source").get(pk=entrant.version_id or 0)
            folder = f"{entrant.bot.owner}/{entrant.bot.name}-v{version.number}"
            for path, content in version.source.unpacked().files.items():
                archive.writestr(f"{folder}/{path}", content)
    file.seek(0)
    return FileResponse(file, as_attachment=True, filename=f"{report.tournament.slug}-sources.zip")


def history(report: TournamentReport) -> StreamingHttpResponse:
    """The download that `arena verify` reads.

    It has the secret seed, so it waits for the public end.
    """
    tournament = report.tournament
    if tournament.has_bands and tournament.started_at:
        chunks = marking.gzipped_history(report)
    elif report.sight.hides_results:
        raise PermissionDenied("The download has everyone's results, which are private here.")
    elif tournament.public_status != Status.FINISHED:
        raise Http404("A tournament can be downloaded once it has finished.")
    else:
        chunks = gzipped_history(report)
    if report.has_secret_games:
        raise PermissionDenied("The download has a reference bot's games, which are secret.")
    return StreamingHttpResponse(
        chunks,
        content_type="application/gzip",
        headers=saved_as(f"{tournament.slug}.jsonl.gz"),
    )
