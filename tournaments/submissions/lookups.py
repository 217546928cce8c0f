"""Finding the bot or version that an address names."""

from django.core.exceptions import PermissionDenied
from django.shortcuts import get_object_or_404

from tournaments.players.models import Visitor
from tournaments.submissions.models import Bot, Version


def find_bot(game: str, owner: str, name: str) -> Bot:
    return get_object_or_404(Bot.objects.named(owner, name).select_related("owner"), game=game)


def find_version(game: str, owner: str, name: str, number: int) -> Version:
    return get_object_or_404(find_bot(game, owner, name).versions, number=number)


def require_open(bot: Bot, visitor: Visitor) -> None:
    if not bot.is_open_to(visitor):
        raise PermissionDenied("A bot's source and logs are for its owner and the organisers.")
