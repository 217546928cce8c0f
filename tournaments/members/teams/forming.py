"""What members do themselves: form a team, join one by its code, and leave."""

from datetime import timedelta

from django.core.exceptions import ValidationError
from django.db import transaction
from django.utils import timezone

from tournaments.members import log
from tournaments.members.models import Change
from tournaments.members.teams import changing
from tournaments.players.models import Player
from tournaments.spaces import rules
from tournaments.submissions import hooks
from tournaments.teams import owners
from tournaments.teams.models import Team, TeamRules

JOININGS_A_DAY = 5  # each new team has fresh quotas
ASK = "Ask the organiser."


@transaction.atomic
def set_rules(wanted: TeamRules, *, by: Player) -> None:
    wanted.clean_fields(exclude=["space"])
    changing.lock()
    values = {"size": wanted.size, "until": wanted.until, "time_zone": wanted.time_zone}
    if not TeamRules.objects.filter(**values).exists():
        TeamRules.objects.update_or_create(defaults=values)
        log.record(log.DEADLINES, wanted.in_words(), by=by)


@transaction.atomic
def form_team(player: Player, name: str) -> Team:
    _require_may_join(player)
    return changing.make_team(name, [player], by=player)


def _team_with(code: str) -> Team:
    teams = Team.objects.select_related("owner")
    if team := teams.filter(code=code.strip().lower()).first():
        return team
    raise ValidationError("No team has that code. Ask a member of the team for it.")


@transaction.atomic
def join(player: Player, code: str) -> Team:
    changing.lock([player])
    team = _team_with(code)
    if team.members.filter(player=player).exists():
        return team
    size = _require_may_join(player)
    if team.members.count() >= size:
        raise ValidationError(f"That team is full: a team has at most {size} members.")
    _require_not_fixed(team.owner)
    changing.move({player: team}, by=player)
    return team


@transaction.atomic
def leave(player: Player) -> None:
    if changing.teams_of([player]):
        _require_may_change(player)
        changing.move({player: None}, by=player)


def _require_may_join(player: Player) -> int:
    size = _require_may_change(player)
    if (owner := owners.owner_for(player)).is_team:
        raise ValidationError(f"You are in the team {owner}. Leave it first.")
    since = timezone.now() - timedelta(days=1)
    own = Change.objects.filter(actor=player, player=player, created_at__gt=since)
    if own.filter(text__startswith=changing.JOINED).count() >= JOININGS_A_DAY:
        raise ValidationError(f"You can form or join {JOININGS_A_DAY} teams in a day. {ASK}")
    return size


def _require_may_change(player: Player) -> int:
    """Lock the player and the teams, and return the most members that a team may have."""
    changing.lock([player])
    rules.forget_roles(player)
    rules.TAKE_PART.require(player)
    owners.forget_team(player)
    own_rules = TeamRules.current()
    if own_rules.size is None or not own_rules.is_open:
        raise ValidationError(f"{own_rules.in_words()} {ASK}")
    _require_not_fixed(owners.owner_for(player))
    return own_rules.size


def _require_not_fixed(owner: Player) -> None:
    if reason := hooks.why_team_is_fixed(owner):
        raise ValidationError(f"{reason} So only an organiser can make this change.")
