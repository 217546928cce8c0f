"""What the header of every page says of spaces."""

from typing import NamedTuple

from django import template
from django.db import Error
from django.http import HttpRequest

from tournaments.organising.listing import joined_spaces
from tournaments.players.models import Player
from tournaments.players.sight import current_sight
from tournaments.spaces import rules
from tournaments.spaces.current import current_space
from tournaments.spaces.models import Space

register = template.Library()

MOST_IN_THE_MENU = 8


class Frame(NamedTuple):
    current: Space | None  # None for someone who may not know its name
    joined: list[Space]
    has_choice: bool  # with only one space, no page uses the word


@register.simple_tag
def space_frame(request: HttpRequest) -> Frame | None:
    """None for a poll, for a request that was refused early, and while the database is down."""
    if not hasattr(request, "space") or "HX-Request" in request.headers:
        return None
    try:
        space, visitor = current_space(), request.user
        joined = joined_spaces(visitor)[:MOST_IN_THE_MENU] if isinstance(visitor, Player) else []
        has_choice = bool(joined) or not space.is_first
        if not has_choice and rules.RUN_SERVER.allows(visitor):
            has_choice = Space.objects.filter(erasing=False).exclude(pk=space.pk).exists()
    except Error:
        return None
    is_closed = space.is_first and not space.is_public and visitor.is_anonymous
    is_named = not is_closed or current_sight().is_watching
    return Frame(space if is_named else None, list(joined), has_choice)
