"""What a visitor sees of a space's other people, by its settings and their role."""

import re

from tournaments.players.aliases import Aliases
from tournaments.players.models import Player, Visitor
from tournaments.players.sight import EVERYTHING, Sight
from tournaments.spaces import rules
from tournaments.spaces.models import MembersSee, Space


def sight_of(visitor: Visitor, space: Space, *, is_watching: bool = False) -> Sight:
    if space.members_see == MembersSee.NAMES:
        return Sight(is_watching=True) if is_watching else EVERYTHING
    aliases = Aliases(f"{space.pk} {space.alias_key}")
    if rules.SEE_MARKS.allows(visitor, space):
        return Sight(aliases)
    return Sight(
        aliases,
        hides_names=True,
        hides_results=space.members_see == MembersSee.OWN and not is_watching,
        own=frozenset([visitor.pk] if isinstance(visitor, Player) else []),
        is_watching=is_watching,
    )


def with_own_names(page: bytes, sight: Sight) -> bytes:
    """A page that was drawn for the public, with the reader's own names in place of aliases."""
    if not (sight.aliases and sight.own):
        return page
    names = {}
    own = Player.objects.filter(pk__in=sight.own)
    for owner_id, owner, bot_id, bot in own.values_list("pk", "username", "bots", "bots__name"):
        names[sight.aliases.of_owner(owner_id).encode()] = owner.encode()
        if bot_id:
            names[sight.aliases.of_bot(bot_id).encode()] = bot.encode()
    return re.sub(rb"(?:%b)\b" % b"|".join(names), lambda alias: names[alias[0]], page)
