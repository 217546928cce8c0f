"""Finding and describing the current space's teams."""

from collections.abc import Sequence
from dataclasses import dataclass

from django.core.exceptions import ValidationError
from django.db.models import Q, QuerySet
from django.db.models.functions import Lower
from django.shortcuts import get_object_or_404

from tournaments.members.models import RosterEntry
from tournaments.players.models import Player
from tournaments.spaces import rules
from tournaments.teams import owners
from tournaments.teams.models import LARGEST_TEAM, Team, TeamMember


@dataclass(frozen=True)
class Described:
    team: Team
    members: list[RosterEntry]

    @property
    def usernames(self) -> list[str]:
        return [entry.username for entry in self.members]


def all_teams() -> QuerySet[Team]:
    return Team.objects.select_related("owner").order_by(Lower("owner__team_name"))


def find_team(name: str) -> Team:
    return get_object_or_404(all_teams(), owner__team_name__iexact=name)


def own_team(player: Player) -> Team | None:
    return all_teams().filter(members__player=player).first()


def describe(*teams: Team) -> list[Described]:
    people = owners.people_of(team.owner for team in teams)
    entries = RosterEntry.of_each(player for members in people.values() for player in members)
    return [Described(team, [entries[one.pk] for one in people[team.owner]]) for team in teams]


def find_players(usernames: Sequence[str]) -> list[Player]:
    """The members with these names. Someone whom a list put in a team may not have joined yet."""
    if len(usernames) > LARGEST_TEAM:
        raise ValidationError(f"A team has at most {LARGEST_TEAM} members.")
    wanted = dict.fromkeys(name.strip().lower() for name in usernames)
    known = Q(pk__in=rules.members().values("pk")) | Q(pk__in=TeamMember.objects.values("player"))
    players = Player.objects.alias(lower=Lower("username")).filter(known, lower__in=wanted)
    found = {player.username.lower(): player for player in players}
    if missing := [name for name in wanted if name not in found]:
        raise ValidationError([f"There is no member {name!r:.50}." for name in missing])
    return [found[name] for name in wanted]
