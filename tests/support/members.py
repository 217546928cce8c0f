from tournaments.members.models import RosterEntry
from tournaments.players.models import Player
from tournaments.spaces.current import current_space


def put_on_list(player, **details):
    """Make the player a member of the current space, whose list says this of them."""
    current_space().memberships.get_or_create(player=player)
    RosterEntry.objects.update_or_create(player=player, defaults=details)
    return player


def listed_player(username, **details):
    return put_on_list(Player.objects.create_user(username), **details)
