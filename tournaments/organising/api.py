from django.db.models import QuerySet
from django.http import Http404, HttpRequest, StreamingHttpResponse
from ninja import Router, Status
from ninja.pagination import paginate

from tournaments.brackets.setup.setting_up import require_valid
from tournaments.organising import changing, erasing, exporting, making
from tournaments.organising.forms import NameForm, NewSpaceForm, SettingsForm, games_of_the_server
from tournaments.organising.listing import visible_spaces
from tournaments.organising.schemas import NameIn, SettingsIn, SpaceIn, SpaceOut
from tournaments.organising.views import ARCHIVING
from tournaments.players.authentication import ANYONE, SIGNED_IN, signed_in_player
from tournaments.spaces import rules
from tournaments.spaces.current import current_space, within
from tournaments.spaces.middleware import NO_SUCH_SPACE
from tournaments.spaces.models import Space
from tournaments.web.api_files import download
from tournaments.web.api_paging import ById

router = Router(tags=["spaces"], auth=rules.SET_UP.api)

ONE = "spaces/{slug}"


@router.get("spaces", response=list[SpaceOut], auth=ANYONE, summary="List the spaces you can see")
@paginate(ById)
def spaces(request: HttpRequest) -> QuerySet[Space]:
    return visible_spaces(request.user)


@router.post("spaces", response={201: SpaceOut}, auth=rules.RUN_SERVER.api, summary="Make a space")
def make_space(request: HttpRequest, body: SpaceIn) -> Status[Space]:
    """Each game gets a ladder of its own name, with two seats if the game allows that."""
    games = list(games_of_the_server()) if body.games is None else body.games
    form = NewSpaceForm(body.model_dump() | {"games": games})
    form.fields["organiser"].required = False
    require_valid(form)
    return Status(201, making.make(form.instance, form.cleaned_data["organiser"] or None))


@router.get(ONE, response=SpaceOut, auth=ANYONE, summary="Read a space")
def space(request: HttpRequest, slug: str) -> Space:
    return _named(request, slug)


@router.patch(ONE, response=SpaceOut, auth=SIGNED_IN, summary="Change a space (organiser)")
def change_space(request: HttpRequest, slug: str, body: SettingsIn) -> Space:
    space, player = _named(request, slug), signed_in_player(request)
    with within(space):
        rules.SET_UP.require(player)
        present = SettingsForm(None, space, player).initial
        form = SettingsForm({**present, **body.model_dump(exclude_unset=True)}, space, player)
        require_valid(form)
        return changing.change(form)


@router.delete(
    ONE, response={204: None}, auth=SIGNED_IN, summary="Erase an archived space (organiser)"
)
def erase_space(request: HttpRequest, slug: str) -> None:
    """It erases every bot, result and membership for good. Accounts stay."""
    with within(_named(request, slug)):
        rules.SET_UP.require(request.user)
        erasing.erase()


@router.post("archive", response=SpaceOut, summary="Archive the space", description=ARCHIVING)
def archive(request: HttpRequest) -> Space:
    changing.archive()
    return current_space()


@router.post("reopen", response=SpaceOut, summary="Open the archived space again")
def reopen(request: HttpRequest) -> Space:
    changing.reopen()
    return current_space()


@router.post("copy", response={201: SpaceOut}, summary="Copy the space without its people")
def copy(request: HttpRequest, body: NameIn) -> Status[Space]:
    """You are the copy's organiser."""
    require_valid(form := NameForm(body.model_dump()))
    made = making.copy(form.instance.slug, form.instance.name, signed_in_player(request))
    return Status(201, made)


@router.get("export.zip", summary="Download the space", openapi_extra=download("application/zip"))
def export(request: HttpRequest) -> StreamingHttpResponse:
    return exporting.download(signed_in_player(request))


def _named(request: HttpRequest, slug: str) -> Space:
    if found := visible_spaces(request.user).filter(slug=slug).first():
        return found
    raise Http404(NO_SUCH_SPACE)
