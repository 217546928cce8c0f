"""Accounts that the arena makes itself."""

from django.contrib.auth.hashers import make_password
from django.utils.crypto import get_random_string

from tournaments.players.models import Player
from tournaments.players.names import HOUSE


def create_player(username: str, *, staff: bool = False) -> tuple[Player, str]:
    """Create a player, and return them with their random password."""
    player = Player(username=username, is_staff=staff)
    password = get_random_string(16)
    player.set_password(password)
    player.full_clean()
    player.save()
    return player, password


def house_player() -> Player:
    player, _ = Player.objects.get_or_create(
        username=HOUSE, defaults={"password": make_password(None)}
    )
    return player
