"""From people to the owner of their bots in the current space, and back.

That owner is their team if they are in one, and else themselves.
"""

from collections import defaultdict
from collections.abc import Iterable

from django.db.models import Q, QuerySet
from django.http import HttpRequest

from tournaments.players.models import Player, Visitor
from tournaments.spaces.current import NoSpaceError, current_space_id
from tournaments.teams.models import TeamMember


def owner_for(player: Player) -> Player:
    """The owner that this player uploads, enters and challenges for."""
    # Kept on the instance, which lives for one request, so a page asks the database once.
    known: dict[int, Player | None] = vars(player).setdefault("_teams", {})
    space_id = current_space_id()
    if space_id not in known:
        place = TeamMember.objects.filter(player=player).select_related("team__owner").first()
        known[space_id] = place.team.owner if place else None
    return known[space_id] or player


def owners_for(players: Iterable[Player]) -> dict[int, Player]:
    """`owner_for` of each, by the player's id, in one query."""
    found = {player.pk: player for player in players}
    places = TeamMember.objects.filter(player__in=found).select_related("team__owner")
    return found | {place.player_id: place.team.owner for place in places}


def lock_owner_for(player: Player) -> Player:
    """Lock a player's row and then their team's, so that `owner_for` stays true, and return it."""
    Player.objects.lock_account(player.pk)
    locked = player
    while True:
        forget_team(player)
        if (owner := owner_for(player)) == locked:
            return owner
        list(Player.objects.select_for_update(no_key=True).filter(pk=owner.pk))
        locked = owner  # they may have been taken out of it meanwhile, so look again


def forget_team(player: Player) -> None:
    """Have `owner_for` read the player's team again, after a change to it."""
    vars(player).pop("_teams", None)


def own_ids(visitor: Visitor) -> set[int]:
    """The owners whose bots are the visitor's own: their team, and they themselves."""
    return {visitor.pk, owner_for(visitor).pk} if isinstance(visitor, Player) else set()


def own_and_teammates(visitor: Visitor) -> tuple[frozenset[int], frozenset[int]]:
    """`own_ids`, and the ids of the people in the visitor's team."""
    own = own_ids(visitor)
    places = TeamMember.objects.filter(team__in=own - {visitor.pk})
    return frozenset(own), frozenset(places.values_list("player", flat=True))


def own_name(visitor: Visitor) -> str:
    """The owner that a bot's name means when the visitor gives it with none."""
    return owner_for(visitor).public_name if isinstance(visitor, Player) else ""


def people_behind(owner_ids: Iterable[int]) -> QuerySet[Player]:
    """The players among these owners of bots, and the members of the teams among them."""
    in_teams = TeamMember.objects.filter(team__in=owner_ids).values("player")
    return Player.objects.people().filter(Q(pk__in=owner_ids) | Q(pk__in=in_teams))


def people_of(owners: Iterable[Player]) -> dict[Player, list[Player]]:
    """For each owner, a team's members by name, or the player alone. At most one query."""
    owners = list(owners)
    places = TeamMember.objects.filter(team__in=[one.pk for one in owners if one.is_team])
    members = defaultdict(list)
    for place in places.select_related("player").order_by("player__username"):
        members[place.team_id].append(place.player)
    return {one: members[one.pk] if one.is_team else [one] for one in owners}


def for_templates(request: HttpRequest) -> dict[str, object]:
    """Template context with `own_owner`, which is `owner_for` the visitor."""

    def own_owner() -> Player | None:
        visitor = getattr(request, "user", None)
        try:
            return owner_for(visitor) if isinstance(visitor, Player) else None
        except NoSpaceError:  # an error page, drawn outside any space
            return None

    return {"own_owner": own_owner}
