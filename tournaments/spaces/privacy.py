"""What a visitor sees of a space's other people, by its settings and their role."""

import re

from django.conf import settings
from django.db import Error
from django.http import HttpRequest
from django.utils.module_loading import import_string

from tournaments.players.aliases import Aliases
from tournaments.players.models import Player, Visitor
from tournaments.players.sight import EVERYTHING, Sight, current_sight
from tournaments.spaces import rules
from tournaments.spaces.current import current_space, is_within, within
from tournaments.spaces.models import MembersSee, Space
from tournaments.spaces.models.space import FIRST_SPACE_ID


def sight_of(visitor: Visitor, space: Space, *, is_watching: bool = False) -> Sight:
    if space.members_see == MembersSee.NAMES:
        return Sight(is_watching=True) if is_watching else EVERYTHING
    aliases = Aliases(f"{space.pk} {space.alias_key}")
    if rules.SEE_MARKS.allows(visitor, space):
        return Sight(aliases)
    with within(space):
        own, teammates = import_string(settings.OWN_AND_TEAMMATES)(visitor)
    return Sight(
        aliases,
        hides_names=True,
        hides_results=space.members_see == MembersSee.OWN and not is_watching,
        own=own,
        teammates=teammates,
        is_watching=is_watching,
    )


def sign_up_mode() -> str:
    """ARENA_SIGNUP as it holds now.

    Every account is a member of the first space, so while that is private, strangers get none.
    """
    if settings.SIGNUP == "open" and is_within(FIRST_SPACE_ID) and not current_space().is_public:
        return "invitation"
    return settings.SIGNUP


def for_templates(request: HttpRequest) -> dict[str, object]:
    def signup() -> str:
        try:
            return sign_up_mode()
        except Error:  # the manual and error pages are drawn without a database too
            return settings.SIGNUP

    return {"sight": current_sight(), "signup": signup}


def with_own_names(page: bytes, sight: Sight) -> bytes:
    """A page that was drawn for the public, with the reader's own names in place of aliases."""
    if not (sight.aliases and sight.own):
        return page
    names = {}
    known = Player.objects.filter(pk__in=sight.own | sight.teammates)
    rows = known.values_list("pk", "username", "team_name", "bots", "bots__name")
    for owner_id, username, team_name, bot_id, bot in rows:
        owner = team_name or username
        names[sight.aliases.of_owner(owner_id, owner).encode()] = owner.encode()
        if bot_id:
            names[sight.aliases.of_bot(bot_id).encode()] = bot.encode()
    return re.sub(rb"(?:%b)\b" % b"|".join(names), lambda alias: names[alias[0]], page)
