"""A tournament's standings, results and sources, and its whole history, to download."""

import tempfile
import zipfile
from collections.abc import Callable, Iterator

import msgspec
from django.core.exceptions import PermissionDenied
from django.http import FileResponse, Http404, HttpResponse, JsonResponse, StreamingHttpResponse
from django.utils.http import content_disposition_header

from tournaments.brackets.board import Board
from tournaments.brackets.history import gzipped_history
from tournaments.brackets.models import Entrant, Status, Tournament
from tournaments.players.models import Player
from tournaments.spreadsheets import csv_response
from tournaments.submissions.models import Version

Cells = dict[str, object]

STANDING = ["rank", "bot", "version", "seed", "status", "group", "points", "buchholz"]
STANDING += ["sonneborn_berger", "score", "low", "high", "played", "won", "drawn", "lost"]
RESULT = ["match", "round", "round_name", "group", "bot", "score", "deals"]
FOR_STAFF = ["player", "real_name", "student_id", "digest", "uploaded_at", "faults"]


def standing_rows(board: Board) -> Iterator[Cells]:
    for row in board.standings:
        entrant = row.entrant
        assert entrant.version is not None
        cells: Cells = msgspec.to_builtins(row.standing)
        cells |= {"bot": str(entrant), "version": entrant.version.number}
        if board.is_for_staff:
            faults = board.faults[entrant.version.pk].total()
            cells |= _private(entrant) | {"faults": faults}
        yield cells
    if board.is_for_staff and board.tournament.started_at:
        yield from _non_starters(board.tournament)


def result_rows(board: Board) -> Iterator[Cells]:
    """One for each seat of each match, so that tables of any size fit the same columns."""
    for fixture in board.matches:
        table = fixture.table
        if table.result is None or fixture.match_id is None:
            continue
        for seat, (bot, score) in enumerate(zip(fixture.bots, table.result.scores, strict=True)):
            cells: Cells = {"match": fixture.match_id, "round": table.round, "bot": bot}
            cells |= {"round_name": table.name, "group": table.group, "deals": table.result.deals}
            if board.is_for_staff and seat < len(table.entrants):
                entrant = board.entrants[table.entrants[seat] - 1]
                faults = board.faults[entrant.version_id or 0][fixture.match_id]
                cells |= _private(entrant) | {"faults": faults}
            yield cells | {"score": float(score)}


SHEETS: dict[str, tuple[list[str], Callable[[Board], Iterator[Cells]]]] = {
    "standings": (STANDING, standing_rows),
    "results": (RESULT, result_rows),
}


def sheet(board: Board, name: str, extension: str) -> HttpResponse:
    columns, rows_of = SHEETS[name]
    columns = columns + FOR_STAFF if board.is_for_staff else columns
    rows = [{column: cells.get(column) for column in columns} for cells in rows_of(board)]
    filename = f"{board.tournament.slug}-{name}.{extension}"
    if extension == "csv":
        return csv_response(filename, columns, (list(row.values()) for row in rows))
    return JsonResponse(rows, safe=False, headers=_attachment(filename))


def sources(board: Board) -> FileResponse:
    """A folder for each entrant, with the version that played."""
    if not board.is_for_staff:
        raise PermissionDenied("A bot's source is for its owner and staff alone.")
    if not board.tournament.started_at:
        raise Http404("The versions are frozen when the tournament starts.")
    file = tempfile.TemporaryFile()  # noqa: SIM115  (the response closes it)
    with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED) as archive:
        for entrant in board.entrants:
            version = Version.objects.select_related("source").get(pk=entrant.version_id or 0)
            folder = f"{entrant.bot.owner}/{entrant.bot.name}-v{version.number}"
            for path, content in version.source.unpacked().files.items():
                archive.writestr(f"{folder}/{path}", content)
    file.seek(0)
    return FileResponse(file, as_attachment=True, filename=f"{board.tournament.slug}-sources.zip")


def history(board: Board) -> StreamingHttpResponse:
    """What `arena verify` reads. It holds the seed, so it waits for the public end."""
    tournament = board.tournament
    if tournament.public_status != Status.FINISHED:
        raise Http404("A tournament can be downloaded once it has finished.")
    return StreamingHttpResponse(
        gzipped_history(board),
        content_type="application/gzip",
        headers=_attachment(f"{tournament.slug}.jsonl.gz"),
    )


def _private(entrant: Entrant) -> Cells:
    digest = entrant.version.source_id if entrant.version else None
    return _person(entrant.bot.owner) | {"digest": digest, "uploaded_at": entrant.uploaded_at}


def _person(player: Player) -> Cells:
    return {
        "player": player.username,
        "real_name": player.real_name,
        "student_id": player.student_id,
    }


def _non_starters(tournament: Tournament) -> Iterator[Cells]:
    """A teacher must see who handed in nothing that worked."""
    entrants = tournament.entrants.select_related("bot__owner")
    for entrant in entrants.filter(seed=None):
        yield {"bot": str(entrant), "status": "absent"} | _private(entrant)
    expected = tournament.admissions.filter(automatic=True).select_related("player")
    for admission in expected.exclude(player__in=entrants.values("bot__owner")):
        yield {"status": "absent"} | _person(admission.player)


def _attachment(filename: str) -> dict[str, str]:
    return {"Content-Disposition": str(content_disposition_header(True, filename))}
