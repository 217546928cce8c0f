"""Teams from the groups of a class list."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterator, Mapping
from itertools import count

from django.db.models import QuerySet

from tournaments.members.models import ClassList
from tournaments.members.teams import changing
from tournaments.players.models import Player
from tournaments.players.names import DELETED, HOUSE, LONGEST_NAME
from tournaments.spaces import rules
from tournaments.submissions.models import Bot
from tournaments.teams.models import Team, TeamMember

LONGEST_STEM = LONGEST_NAME - 5  # leaves room for a number


def put_in_groups(
    groups: Mapping[Player, str], classes: QuerySet[ClassList], *, by: Player | None
) -> None:
    """Put each player into the team of their group. Call it in a transaction.

    Two classes may each have a "Group 1", so only a team with a member in these classes, or with
    none at all, is taken to be meant.
    """
    if not groups:
        return
    changing.lock(groups)
    teams = _by_group(classes)
    taken = _names_in_use()
    seen, new = set(teams), {}
    for group in groups.values():
        if _key(group) not in seen:
            name = next(name for name in _names_for(group) if name.lower() not in taken)
            taken.add(name.lower())
            seen.add(_key(group))
            new[name] = group
    teams |= {_key(team.group): team for team in changing.store_teams(new, by=by)}
    changing.move({player: teams[_key(group)] for player, group in groups.items()}, by=by)


def _by_group(classes: QuerySet[ClassList]) -> dict[str, Team]:
    places = TeamMember.objects.all()
    in_use = set(places.values_list("team", flat=True))
    near = places.filter(player__class_lists__in=classes) if classes else places
    here = set(near.values_list("team", flat=True))
    found = defaultdict(list)
    for team in Team.objects.select_related("owner").order_by("pk"):
        if team.pk in here or team.pk not in in_use:
            found[_key(team.label)].append(team)
    return {key: max(teams, key=lambda team: team.pk in here) for key, teams in found.items()}


def _key(group: str) -> str:
    return " ".join(unicodedata.normalize("NFKC", group).casefold().split())


def _names_in_use() -> set[str]:
    names = [
        *Team.objects.values_list("owner__team_name", flat=True),
        *rules.members().values_list("username", flat=True),
        *Bot.objects.values_list("owner__username", flat=True),
    ]
    return {HOUSE, *map(str.lower, names)}


def _names_for(group: str) -> Iterator[str]:
    """Valid names for a group's team, the best first: "Équipe 1" gives Equipe-1, Equipe-1-2…"""
    plain = unicodedata.normalize("NFKD", group).encode("ascii", "ignore").decode()
    stem = "-".join(re.findall(r"[A-Za-z0-9]+(?:[._][A-Za-z0-9]+)*", plain)) or "team"
    if f"{stem.lower()}-".startswith(DELETED):
        stem = f"team-{stem}"
    yield stem[:LONGEST_STEM]
    yield from (f"{stem[:LONGEST_STEM]}-{number}" for number in count(2))
