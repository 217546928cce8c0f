from datetime import datetime

from django.http import HttpRequest, HttpResponse
from ninja import Field, File, Form, Router, Schema, Status, UploadedFile

from tournaments.players.authentication import signed_in_player
from tournaments.submissions import sources
from tournaments.submissions.lookups import find_version, require_open
from tournaments.submissions.models import Version, VersionStatus
from tournaments.submissions.uploads import read_uploaded_file, submit

router = Router(tags=["bots"])

VERSION = "bots/{game}/{owner}/{name}/versions/{int:number}"


class VersionOut(Schema):
    bot: str
    game: str = Field(alias="bot.game")
    version: int = Field(alias="number")
    language: str
    status: VersionStatus
    reason: str
    log: str
    digest: str = Field(alias="source_id")
    created_at: datetime
    page: str = Field(alias="get_absolute_url")

    @staticmethod
    def resolve_bot(version: Version) -> str:
        return str(version.bot)


@router.post("bots", response={201: VersionOut})
def upload(
    request: HttpRequest, game: Form[str], name: Form[str], file: File[UploadedFile]
) -> Status[Version]:
    """Upload a source file or an archive as a version of your bot of that game and name."""
    return Status(201, submit(signed_in_player(request), game, name, read_uploaded_file(file)))


@router.get(VERSION, response=VersionOut)
def version(request: HttpRequest, game: str, owner: str, name: str, number: int) -> Version:
    """How the version's check went. For its owner and staff."""
    version = find_version(game, owner, name, number)
    require_open(version.bot, request.user)
    return version


@router.get(f"{VERSION}/source")
def source(request: HttpRequest, game: str, owner: str, name: str, number: int) -> HttpResponse:
    """The version's files as a zip. For its owner and staff."""
    return sources.download(version(request, game, owner, name, number))
