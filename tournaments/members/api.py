from datetime import datetime

from django.core.exceptions import ValidationError
from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse
from django.utils.datastructures import MultiValueDict
from ninja import Field, File, Form, Router, Schema, Status, UploadedFile
from ninja.pagination import paginate

from tournaments.members import people, roles
from tournaments.members.importing.enrolment import OutdatedPreview, enrol
from tournaments.members.importing.forms import ImportForm
from tournaments.members.importing.plan import Step
from tournaments.members.importing.preview import Preview
from tournaments.members.models import Change
from tournaments.players.authentication import signed_in_player
from tournaments.players.link_views import site_address
from tournaments.spaces import rules
from tournaments.spaces.current import current_space
from tournaments.spaces.models import Role
from tournaments.web.api_paging import ById

router = Router(tags=["members"], auth=rules.MANAGE_MEMBERS.api)

Json = dict[str, object]
MOST_ERRORS_TOLD = 10
NO_COLUMNS = "No heading says which column has the names, student ids or usernames."


class MemberIn(Schema):
    player: str = Field(description="The username of an account.")
    role: Role = Role.MEMBER


class Listed(Schema):
    name: str
    student_id: str
    email: str
    team: str


class MemberOut(Listed):
    player: str
    alias: str | None = Field(description="If the space shows aliases.")
    role: Role
    joined: bool = Field(description="False until they have opened their `link`.")
    link: str | None = Field(description="A password link, or one with which they join.")


class PersonOut(Listed):
    row: int
    username: str = Field(description="In a preview, empty if one will be made up.")
    existing: bool = Field(description="Whether they have an account already.")
    check: str = Field(description="Why you should look at this row again, if you should.")
    link: str | None = None


class RosterOut(Schema):
    people: list[PersonOut]
    errors: list[str]


class ChangeOut(Schema):
    id: int
    created_at: datetime
    kind: str = Field(json_schema_extra={"enum": [*Change.Kind.values]})
    text: str
    by: str | None = Field(None, alias="actor.username")
    about: str | None = Field(None, alias="player.public_name")


def _link(request: HttpRequest, person: people.Person) -> str | None:
    return site_address(request) + person.link.get_absolute_url() if person.link else None


def _member(request: HttpRequest, person: people.Person) -> Json:
    entry = person.entry
    return {
        "player": entry.username,
        "alias": person.player.alias,
        "role": person.role,
        "name": entry.real_name,
        "student_id": entry.student_id,
        "email": entry.email,
        "team": entry.team,
        "joined": person.has_joined,
        "link": _link(request, person),
    }


@router.get(
    "members", response=list[MemberOut], auth=rules.SEE_MARKS.api, summary="List the members"
)
def members(request: HttpRequest, response: HttpResponse) -> list[Json]:
    response["Cache-Control"] = "no-store"
    return [_member(request, person) for person in people.everyone(request.user)]


@router.post("members", response={201: MemberOut}, summary="Add a member, or change their role")
def add_member(request: HttpRequest, body: MemberIn) -> Status[Json]:
    player = roles.find_account(body.player)
    roles.give_role(player, body.role.value, by=signed_in_player(request))
    [person] = people.describe([player], request.user)
    return Status(201, _member(request, person))


@router.delete("members/{player}", response={204: None}, summary="Remove a member")
def remove_member(request: HttpRequest, player: str) -> None:
    """Their bots are retired. Their results and marks stay."""
    leaver = people.find_person(player, request.user).player
    roles.remove_member(leaver, by=signed_in_player(request))


@router.post("roster", response={200: RosterOut, 201: RosterOut}, summary="Import a class list")
def roster(
    request: HttpRequest, file: File[UploadedFile], name: Form[str] = "", preview: bool = False
) -> Status[Json]:
    """All of it or none. `name` is the class's, and is the space's name unless you give one."""
    form = ImportForm(
        {"name": name.strip() or current_space().name}, MultiValueDict({"file": [file]})
    )
    if not form.is_valid():
        raise ValidationError(form.errors.as_data())
    read: Preview = form.cleaned_data["file"]
    errors = _errors(read)
    if preview:
        return Status(200, {"people": list(map(_person, read.plan.steps)), "errors": errors})
    if errors:
        raise ValidationError([*errors[:MOST_ERRORS_TOLD], "Nothing was imported."])
    by = signed_in_player(request)
    try:
        class_list, plan = enrol(read.class_name, read.roster.people, read.plan.fingerprint, by)
    except OutdatedPreview:
        raise ValidationError("The members changed meanwhile. Send the list again.") from None
    links = {one.player.username: _link(request, one) for one in people.in_class(class_list, by)}
    rows = [_person(step) | {"link": links[step.username]} for step in plan.steps]
    return Status(201, {"people": rows, "errors": []})


def _errors(read: Preview) -> list[str]:
    if not read.roster.people:
        return ["The list has nobody in it." if read.layout.columns else NO_COLUMNS]
    return [f"Row {step.row}: {error}" for step in read.plan.wrong for error in step.errors]


def _person(step: Step) -> Json:
    person = step.person
    return {
        "row": step.row,
        "name": person.real_name,
        "student_id": person.student_id,
        "username": step.username,
        "email": person.email,
        "team": person.team,
        "existing": step.account is not None,
        "check": step.doubt,
    }


@router.get("log", response=list[ChangeOut], auth=rules.SEE_MARKS.api, summary="Read the log")
@paginate(ById)
def changes(request: HttpRequest) -> QuerySet[Change]:
    """The changes of roles, marks and deadlines, newest first."""
    return Change.objects.select_related("actor", "player")
