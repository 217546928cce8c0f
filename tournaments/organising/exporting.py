"""The current space as one zip of open formats. It is streamed, so its size does not matter."""

import json
import zipfile
from collections.abc import Iterable, Iterator, Mapping
from io import RawIOBase
from typing import Any

from django.core.serializers.json import DjangoJSONEncoder
from django.db.models import QuerySet
from django.db.models.functions import Coalesce
from django.http import StreamingHttpResponse

from tournaments.brackets.marking import history as marking
from tournaments.brackets.marking.api import marks_json
from tournaments.brackets.models import Status, Tournament
from tournaments.brackets.reports import exports
from tournaments.brackets.reports.history import gzipped_history
from tournaments.brackets.reports.report import TournamentReport
from tournaments.jobs.models import JobStatus
from tournaments.ladders.leaderboard import leaderboard
from tournaments.ladders.models import Disqualification, Ladder
from tournaments.ladders.sheet import leaderboard_sheet
from tournaments.matches.models import Seat
from tournaments.members import people
from tournaments.members.models import Change, ClassList
from tournaments.notices.announcing import rules_text
from tournaments.notices.models import Announcement
from tournaments.organising.schemas import SpaceOut
from tournaments.players.models import Player, public_name_at
from tournaments.players.names import HOUSE
from tournaments.similarity.models import Handout
from tournaments.spaces.current import current_space
from tournaments.submissions.models import Source, Version, VersionStatus
from tournaments.teams.models import TeamMember
from tournaments.web.downloads import saved_as
from tournaments.web.spreadsheets import csv_chunks

File = tuple[str, Iterable[bytes]]

ROWS_AT_ONCE = 2000
LISTED = ["real_name", "student_id", "email", "team"]
VERSION_COLUMNS = {
    "game": "bot__game",
    "owner": public_name_at("bot__owner"),
    "bot": "bot__name",
    "version": "number",
    "language": "language",
    "status": "status",
    "digest": "source",
    "uploaded_at": "created_at",
    "uploader": Coalesce("uploader__username", "bot__owner__username"),
}
TEAM_COLUMNS = {"team": "team__owner__team_name", "player": "player__username"}
CLASS_COLUMNS = {"class": "classlist__name", "player": "player__username"}
LOG_COLUMNS = {"at": "created_at", "by": "actor__username", "text": "text"}
CHANGE_COLUMNS = LOG_COLUMNS | {"kind": "kind", "about": public_name_at("player")}
DISQUALIFICATION_COLUMNS = {
    "at": "created_at",
    "by": "by__username",
    "owner": Coalesce(public_name_at("player"), public_name_at("bot__owner")),
    "game": "bot__game",
    "bot": "bot__name",
    "reason": "reason",
}
ANNOUNCEMENT_COLUMNS = {"title": "title", "text": "text", "made_at": "created_at"}
SEAT_COLUMNS = {
    "match": "match",
    "game": "match__game",
    "ladder": "match__ladder__slug",
    "tournament": "match__tournament__slug",
    "finished_at": "match__finished_at",
    "owner": public_name_at("bot__owner"),
    "bot": "bot__name",
    "version": "version__number",
    "score": "score",
    "void": "match__void__reason",
}


def download(organiser: Player) -> StreamingHttpResponse:
    return StreamingHttpResponse(
        _zipped(_files(organiser)),
        content_type="application/zip",
        headers=saved_as(f"{current_space().slug}.zip") | {"Cache-Control": "no-store"},
    )


def _files(organiser: Player) -> Iterator[File]:
    space = current_space()
    described = SpaceOut.from_orm(space).model_dump()
    yield "space.json", [json.dumps(described, cls=DjangoJSONEncoder, indent=2).encode()]
    yield "members.csv", _members(organiser)
    in_classes = ClassList.players.through.objects.filter(classlist__space=space)
    sheets: list[tuple[str, QuerySet[Any], Mapping[str, Any]]] = [
        ("classes", in_classes, CLASS_COLUMNS),
        ("teams", TeamMember.objects.all(), TEAM_COLUMNS),
        ("log", Change.objects.all(), CHANGE_COLUMNS),
        ("disqualifications", Disqualification.objects.all(), DISQUALIFICATION_COLUMNS),
        ("announcements", Announcement.objects.all(), ANNOUNCEMENT_COLUMNS),
    ]
    for name, rows, columns in sheets:
        if rows.exists():
            yield f"{name}.csv", _sheet(rows, columns)
    if text := rules_text():
        yield "rules.md", [text.encode()]
    for pk in Handout.objects.order_by("pk").values_list("pk", flat=True):
        yield f"handouts/{pk}.zip", _archive(Handout.objects.filter(pk=pk))
    for ladder in Ladder.objects.all():
        yield f"ladders/{ladder.slug}.csv", csv_chunks(*leaderboard_sheet(leaderboard(ladder)))
    for tournament in Tournament.objects.exclude(started_at=None).order_by("pk"):
        yield from _tournament(TournamentReport(tournament, organiser, held=True))
    seats = Seat.with_held.filter(match__space=space, match__status=JobStatus.DONE)
    yield "matches.csv", _sheet(seats, SEAT_COLUMNS)
    versions = Version.objects.filter(bot__space=space).exclude(
        bot__owner__username=HOUSE, bot__is_reference=False
    )
    yield "versions.csv", _sheet(versions, VERSION_COLUMNS)
    kept = versions.exclude(status=VersionStatus.DELETED)
    for game, owner, bot, number, _, _, digest, *_ in _rows(kept, VERSION_COLUMNS):
        source = Source.objects.filter(pk=digest)
        yield f"sources/{game}/{owner}/{bot}-v{number}.zip", _archive(source)


def _archive(row: QuerySet[Any]) -> Iterable[bytes]:
    return map(bytes, row.values_list("archive", flat=True))


def _members(organiser: Player) -> Iterable[bytes]:
    listed = sorted(people.everyone(organiser), key=lambda person: person.player.username)
    return csv_chunks(
        ["player", "role", *LISTED],
        (
            [person.player.username, person.role, *(getattr(person.entry, name) for name in LISTED)]
            for person in listed
        ),
    )


def _tournament(report: TournamentReport) -> Iterator[File]:
    folder = f"tournaments/{report.tournament.slug}"
    yield f"{folder}/log.csv", _sheet(report.tournament.log.all(), LOG_COLUMNS)
    if report.tournament.has_bands:
        yield f"{folder}/marks.json", [json.dumps(marks_json(report.tournament), indent=2).encode()]
        yield f"{folder}/tournament.jsonl.gz", marking.gzipped_history(report)
        return
    for name in exports.SHEETS:
        yield f"{folder}/{name}.csv", [exports.sheet(report, name, "csv").content]
    if report.tournament.public_status == Status.FINISHED:
        yield f"{folder}/tournament.jsonl.gz", gzipped_history(report)


def _sheet(rows: QuerySet[Any], columns: Mapping[str, Any]) -> Iterator[bytes]:
    return csv_chunks(list(columns), _rows(rows, columns))


def _rows(rows: QuerySet[Any], columns: Mapping[str, Any]) -> Iterator[list[Any]]:
    """Read in batches, so that a slow download keeps no cursor open."""
    values, last = rows.order_by("pk").values_list("pk", *columns.values()), 0
    while batch := list(values.filter(pk__gt=last)[:ROWS_AT_ONCE]):
        yield from (cells for _, *cells in batch)
        last = batch[-1][0]


class _Pipe(RawIOBase):
    """A file that cannot seek, and gives up what was written to it."""

    def __init__(self) -> None:
        self._written = bytearray()

    def write(self, data: Any) -> int:
        self._written += data
        return len(data)

    def take(self) -> bytes:
        taken, self._written = bytes(self._written), bytearray()
        return taken


def _zipped(files: Iterable[File]) -> Iterator[bytes]:
    pipe = _Pipe()
    with zipfile.ZipFile(pipe, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        for name, chunks in files:
            with archive.open(name, "w", force_zip64=True) as member:
                for chunk in chunks:
                    member.write(chunk)
                    if packed := pipe.take():
                        yield packed
    yield pipe.take()
