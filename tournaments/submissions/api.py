from datetime import datetime

from django.conf import settings
from django.db.models import Prefetch, QuerySet
from django.http import HttpRequest, HttpResponse
from ninja import Field, File, Form, Router, Schema, Status, UploadedFile
from ninja.pagination import paginate

from tournaments.jobs.toolchains import Offer, offers
from tournaments.players.authentication import ANYONE, signed_in_player
from tournaments.spaces import rules
from tournaments.submissions import quotas, references, retiring, sources
from tournaments.submissions.hooks import is_disqualified
from tournaments.submissions.lookups import find_bot, find_version, require_open
from tournaments.submissions.models import Bot, BotQuerySet, Version, VersionStatus
from tournaments.submissions.uploads import read_uploaded_file, submit
from tournaments.teams import owners
from tournaments.web.api_files import download
from tournaments.web.api_paging import ById

router = Router(tags=["bots"])

BOT = "bots/{game}/{owner}/{name}"
VERSION = BOT + "/versions/{int:number}"
ALIAS = "What other members see in place of its name, if you see its name and they do not."


class LanguageOut(Schema):
    slug: str
    title: str
    versions: list[str] = Field(description="Empty if no worker has it.")
    libraries: list[str]


class PublicVersionOut(Schema):
    version: int = Field(alias="number")
    language: str
    status: VersionStatus
    created_at: datetime


class VersionOut(PublicVersionOut):
    bot: str
    game: str = Field(alias="bot.game")
    uploader: str = Field(description="The player who first uploaded it.")
    reason: str = Field(description="Why it was rejected.")
    log: str = Field(description="The compiler's words, and the bot's own in its check.")
    entry: str = Field(description="The file that is run. Empty during the check.")
    digest: str = Field(alias="source_id")
    page: str = Field(alias="get_absolute_url")
    disqualified: bool = Field(description="If true it does not play, whatever its status.")

    @staticmethod
    def resolve_bot(version: Version) -> str:
        return str(version.bot)

    @staticmethod
    def resolve_uploader(version: Version) -> str:
        return str(version.uploader or version.bot.owner)

    @staticmethod
    def resolve_disqualified(version: Version) -> bool:
        return is_disqualified(version)


class BotOut(Schema):
    bot: str = Field(description="owner/name, or house:name.")
    game: str
    owner: str = Field(alias="shown_owner", description="A player or a team.")
    name: str
    alias: str | None = Field(description=ALIAS)
    reference: bool = Field(alias="is_reference", description="An organiser's secret house bot.")
    on_ladders: bool
    watchable: bool = Field(description="Members may see its games, challenge it and play it.")
    created_at: datetime
    active: PublicVersionOut | None = Field(description="The version that plays.")
    newest: PublicVersionOut | None
    page: str = Field(alias="get_absolute_url")

    @staticmethod
    def resolve_bot(bot: Bot) -> str:
        return str(bot)

    @staticmethod
    def resolve_active(bot: Bot) -> Version | None:
        return next(iter(vars(bot)["active_versions"]), None)

    @staticmethod
    def resolve_newest(bot: Bot) -> Version | None:
        return next(iter(vars(bot)["newest_versions"]), None)


class ChoicesIn(Schema):
    on_ladders: bool | None = None
    watchable: bool | None = None


class LimitsOut(Schema):
    uploads: quotas.Share = Field(description="In the last hour.")
    bots: quotas.Share
    storage: quotas.Share = Field(description="In bytes, as zipped.")
    upload_mb: int = Field(description="The largest upload.")


def described_bots() -> BotQuerySet:
    """All bots, loaded with what `BotOut` reads."""
    versions = Version.objects.defer("log", "reason").order_by("-number")
    return Bot.objects.select_related("owner").prefetch_related(
        Prefetch("versions", versions.filter(status=VersionStatus.ACTIVE), "active_versions"),
        Prefetch("versions", versions[:1], "newest_versions"),
    )


@router.get("languages", response=list[LanguageOut], auth=ANYONE, summary="List the languages")
def languages(request: HttpRequest) -> list[Offer]:
    """As the workers have them. The list is empty while no worker is running."""
    return offers()


@router.get("me/bots", response=list[BotOut], summary="List your bots")
@paginate(ById)
def own_bots(request: HttpRequest) -> QuerySet[Bot]:
    return described_bots().filter(owner__in=owners.own_ids(request.user))


@router.get("me/limits", response=LimitsOut, summary="See how much of each limit you use")
def limits(request: HttpRequest) -> dict[str, object]:
    """The members of a team share theirs."""
    owner = owners.owner_for(signed_in_player(request))
    return {
        "uploads": quotas.uploads(owner),
        "bots": quotas.bots(owner),
        "storage": quotas.storage(owner),
        "upload_mb": settings.UPLOAD_MB,
    }


@router.get("bots", response=list[BotOut], auth=ANYONE, summary="List bots")
@paginate(ById)
def bots(request: HttpRequest, game: str = "", owner: str = "", name: str = "") -> QuerySet[Bot]:
    found = described_bots().named(owner or None, name or None)
    return found.filter(game=game) if game else found


@router.post(
    "bots", response={201: VersionOut}, auth=rules.TAKE_PART.api, summary="Upload a version"
)
def upload(
    request: HttpRequest,
    game: Form[str],
    name: Form[str],
    file: File[UploadedFile],
    reference: Form[bool] = False,
    params: Form[str] = "",
) -> Status[Version]:
    """Upload a source file or an archive as a version of your bot of that game and name.

    With `reference`, an organiser uploads the reference bot house:NAME. `params` is a JSON object
    of parameters, which are written into the version's bot.toml.
    """
    player, program = signed_in_player(request), read_uploaded_file(file, params)
    return Status(201, submit(player, game, name, program, as_reference=reference))


@router.patch(
    f"{BOT}/choices", response=BotOut, auth=rules.SET_UP.api, summary="Show or hide a reference bot"
)
def choose(request: HttpRequest, game: str, owner: str, name: str, chosen: ChoicesIn) -> Bot:
    bot = find_bot(game, owner, name)
    references.choose(bot, on_ladders=chosen.on_ladders, watchable=chosen.watchable)
    return described_bots().get(pk=bot.pk)


@router.get(
    f"{BOT}/versions", response=list[PublicVersionOut], auth=ANYONE, summary="List its versions"
)
@paginate(ById)
def versions(request: HttpRequest, game: str, owner: str, name: str) -> QuerySet[Version]:
    return find_bot(game, owner, name).versions.defer("log", "reason")


@router.get(VERSION, response=VersionOut, summary="Read a version's verdict")
def version(request: HttpRequest, game: str, owner: str, name: str, number: int) -> Version:
    """How the version's check went. For its owner, organisers and assistants."""
    version = find_version(game, owner, name, number)
    require_open(version.bot, request.user)
    return version


@router.get(
    f"{VERSION}/source", summary="Download its source", openapi_extra=download("application/zip")
)
def source(request: HttpRequest, game: str, owner: str, name: str, number: int) -> HttpResponse:
    """The version's files as a zip. For its owner, organisers and assistants."""
    return sources.download(version(request, game, owner, name, number))


@router.delete(f"{VERSION}/source", response={204: None}, summary="Delete its source")
def delete_source(
    request: HttpRequest, game: str, owner: str, name: str, number: int
) -> Status[None]:
    """Frees storage. The version's results stay, and the same upload brings it back."""
    retiring.delete_sources(signed_in_player(request), [find_version(game, owner, name, number)])
    return Status(204, None)


@router.post(f"{BOT}/retire", response={204: None}, summary="Retire a bot")
def retire(request: HttpRequest, game: str, owner: str, name: str) -> Status[None]:
    """It leaves the ladders, your count of bots, and the tournaments that have not started."""
    retiring.retire_bot(find_bot(game, owner, name), signed_in_player(request))
    return Status(204, None)
