"""Finding bots by typed names and words. A name that the reader may not see finds nothing."""

from collections.abc import Iterator, Sequence
from typing import Any, TypeVar

from django.db.models import Q, QuerySet, Value
from django.db.models.functions import Concat, Lower
from django.db.models.lookups import IContains

from tournaments.players.models import Player, public_name_at
from tournaments.players.names import HOUSE
from tournaments.players.sight import current_sight
from tournaments.teams.models import Team

Bots = TypeVar("Bots", bound=QuerySet[Any])
Name = tuple[str, str]  # of the owner and of the bot, in lower case


def named(bots: Bots, owner: str | None, name: str | None) -> Bots:
    """The bots with these names or aliases. None stands for any."""
    real = bots if name is None else bots.filter(name__iexact=name)
    if owner is not None:
        # Unlike `iexact`, this can use the index on players' names.
        players = Player.objects.alias(lower=Lower("username")).filter(lower=Lower(Value(owner)))
        teams = Team.objects.filter(owner__team_name__iexact=owner)
        real = real.filter(owner__in=players.values("pk").union(teams.values("pk"), all=True))
    if not (aliases := current_sight().aliases) or (owner, name) == (None, None):
        return real

    def fits(known: Name | None) -> bool:
        pairs = zip((owner, name), known or (), strict=False)
        return bool(known) and all(typed is None or typed.lower() == part for typed, part in pairs)

    ids = [pk for pk, seen, _ in _names(real) if fits(seen)]
    if not ids:  # a real name comes first, as anyone could call themselves like an alias
        owner_id = owner and aliases.owner_id(owner)
        candidates = bots if owner is None else bots.filter(owner=owner_id or 0)
        ids = [pk for pk, _, alias in _names(candidates) if fits(alias)]
    return bots.filter(pk__in=ids)


def containing(words: Sequence[str], bots: QuerySet[Any], path: str) -> Q:
    """A filter for the rows whose bot, at `path`, has all these words in its `owner/name`.

    `bots` are all that could be found.
    """
    if not (words and current_sight().aliases):
        full_name = Concat(public_name_at(f"{path}__owner"), Value("/"), f"{path}__name")
        return Q(*(IContains(full_name, word) for word in words))
    texts = {pk: " ".join(map("/".join, filter(None, names))) for pk, *names in _names(bots)}
    ids = [pk for pk, text in texts.items() if all(word.lower() in text for word in words)]
    return Q(**{f"{path}__in": ids})


def _names(bots: QuerySet[Any]) -> Iterator[tuple[int, Name | None, Name | None]]:
    """Each bot's id, its real name if the reader may see that, and its alias if it has one."""
    sight = current_sight()
    assert sight.aliases
    rows = bots.prefetch_related(None).values_list("pk", "owner", public_name_at("owner"), "name")
    for pk, owner_id, owner, name in rows:
        real = owner.lower(), name.lower()
        if owner == HOUSE:
            yield pk, real, None
        else:
            alias = sight.aliases.of_owner(owner_id, owner), sight.aliases.of_bot(pk)
            yield pk, None if sight.aliases_for(owner_id) else real, alias
