from datetime import UTC, datetime

from django.core.exceptions import ValidationError
from django.http import HttpRequest
from ninja import Field, Router, Schema, Status
from pydantic import AwareDatetime

from tournaments.members.teams import changing, forming, listing
from tournaments.members.teams.listing import Described
from tournaments.players.authentication import signed_in_player
from tournaments.players.sight import EVERYTHING, seeing
from tournaments.spaces import rules
from tournaments.teams.models import Team, TeamRules
from tournaments.web.moments import MomentField

router = Router(tags=["teams"], auth=rules.MANAGE_MEMBERS.api)


class TeamIn(Schema):
    name: str = Field(description="Its bots are `TEAM/NAME`.")
    players: list[str] = Field(description="Usernames. Their own bots are retired.")


class TeamChange(Schema):
    name: str | None = None
    players: list[str] | None = Field(None, description="All its members from now on.")


class TeamOut(Schema):
    name: str = Field(alias="team.name")
    players: list[str] = Field(alias="usernames")
    code: str = Field(alias="team.code", description="With which a member joins it.")


class ListedTeamOut(Schema):
    name: str = Field(alias="team.name")
    players: list[str] = Field(alias="usernames", description="Empty once the last has gone.")
    group: str = Field(alias="team.group", description="What the class list calls it.")


class OwnTeamIn(Schema):
    name: str | None = Field(None, description="To form a new team.")
    code: str | None = Field(None, description="To join one.")


class RulesIn(Schema):
    size: int | None = Field(description="The most members. Null if only organisers make teams.")
    until: AwareDatetime | None = None


class RulesOut(Schema):
    size: int | None
    until: datetime | None
    open: bool = Field(alias="is_open", description="Whether members can change teams now.")


def _described(team: Team) -> Described:
    return listing.describe(team)[0]


@router.get("teams", response=list[ListedTeamOut], auth=rules.SEE_MARKS.api, summary="List teams")
def teams(request: HttpRequest) -> list[Described]:
    return listing.describe(*listing.all_teams())


@router.post("teams", response={201: TeamOut}, summary="Make a team")
def make_team(request: HttpRequest, body: TeamIn) -> Status[Described]:
    players = listing.find_players(body.players)
    team = changing.make_team(body.name, players, by=signed_in_player(request))
    return Status(201, _described(team))


@router.get("teams/{name}", response=TeamOut, summary="Read a team")
def team(request: HttpRequest, name: str) -> Described:
    return _described(listing.find_team(name))


@router.patch("teams/{name}", response=TeamOut, summary="Rename a team, or change its members")
def change_team(request: HttpRequest, name: str, body: TeamChange) -> Described:
    team = listing.find_team(name)
    if body.players == []:
        raise ValidationError("Give at least one player, or use DELETE to remove the team.")
    players = listing.find_players(body.players) if body.players else None
    changing.change_team(team, body.name, players, by=signed_in_player(request))
    return _described(listing.find_team(team.name))


@router.delete("teams/{name}", response={204: None}, summary="Remove a team")
def remove_team(request: HttpRequest, name: str) -> None:
    """Its members are then on their own. Its bots are retired, and its results stay."""
    changing.change_team(listing.find_team(name), players=[], by=signed_in_player(request))


@router.get(
    "team-rules", response=RulesOut, auth=rules.TAKE_PART.api, summary="Read how teams are formed"
)
def team_rules(request: HttpRequest) -> TeamRules:
    return TeamRules.current()


@router.put("team-rules", response=RulesOut, summary="Let members form teams")
def set_team_rules(request: HttpRequest, body: RulesIn) -> TeamRules:
    MomentField(required=False).validate(body.until)
    wanted = TeamRules.current()
    wanted.size, wanted.until = body.size, body.until and body.until.astimezone(UTC)
    forming.set_rules(wanted, by=signed_in_player(request))
    return wanted


@router.get("me/team", response=TeamOut | None, auth=rules.TAKE_PART.api, summary="Read your team")
def own_team(request: HttpRequest) -> Described | None:
    """Null if you are in none."""
    team = listing.own_team(signed_in_player(request))
    return _described(team) if team else None


@router.post(
    "me/team", response={201: TeamOut}, auth=rules.TAKE_PART.api, summary="Form or join a team"
)
def join(request: HttpRequest, body: OwnTeamIn) -> Status[TeamOut]:
    """Your own bots are retired."""
    player = signed_in_player(request)
    with seeing(EVERYTHING):  # the new team would still be under its alias
        if body.name is not None and body.code is None:
            team = forming.form_team(player, body.name)
        elif body.code is not None and body.name is None:
            team = forming.join(player, body.code)
        else:
            raise ValidationError("Give either a name, to form a team, or a code, to join one.")
        return Status(201, TeamOut.from_orm(_described(team)))


@router.delete("me/team", response={204: None}, auth=rules.TAKE_PART.api, summary="Leave your team")
def leave(request: HttpRequest) -> None:
    forming.leave(signed_in_player(request))
