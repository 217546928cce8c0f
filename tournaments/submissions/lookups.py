"""Finding the bot or version that an address names."""

from django.core.exceptions import PermissionDenied
from django.db.models import Value
from django.db.models.functions import Lower
from django.shortcuts import get_object_or_404

from tournaments.players.models import Visitor
from tournaments.submissions.models import Bot, Version


def find_bot(game: str, owner: str, name: str) -> Bot:
    # Unlike `iexact`, this can use the index on players' names.
    bots = Bot.objects.select_related("owner").alias(owner_name=Lower("owner__username"))
    return get_object_or_404(bots, game=game, owner_name=Lower(Value(owner)), name__iexact=name)


def find_version(game: str, owner: str, name: str, number: int) -> Version:
    return get_object_or_404(find_bot(game, owner, name).versions, number=number)


def require_open(bot: Bot, visitor: Visitor) -> None:
    if not bot.is_open_to(visitor):
        raise PermissionDenied("A bot's source and logs are for its owner and the organisers.")
