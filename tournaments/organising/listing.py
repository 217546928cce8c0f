"""The spaces that a visitor can go to."""

from django.db.models import F, Q, QuerySet
from django.urls import reverse

from tournaments.players.models import Player, Visitor
from tournaments.spaces import rules
from tournaments.spaces.models import Membership, Space, Visibility
from tournaments.spaces.models.space import FIRST_SPACE_ID


def visible_spaces(visitor: Visitor) -> QuerySet[Space]:
    """With the archived ones last."""
    spaces = Space.objects.filter(erasing=False)
    spaces = spaces.order_by(F("archived_at").desc(nulls_first=True), "name", "pk")
    if rules.RUN_SERVER.allows(visitor):
        return spaces
    seen = Q(visibility=Visibility.PUBLIC)
    if isinstance(visitor, Player):
        own = Membership.objects.filter(player=visitor).values("space")
        seen |= Q(pk=FIRST_SPACE_ID) | Q(pk__in=own)
    return spaces.filter(seen)


def joined_spaces(player: Player) -> QuerySet[Space]:
    """Those that the player has joined, apart from the first, which everyone is in."""
    spaces = Space.objects.filter(memberships__player=player).exclude(pk=FIRST_SPACE_ID)
    return spaces.order_by(F("archived_at").desc(nulls_first=True), "name", "pk")


def first_page(player: Player) -> str:
    """Where signing in leads: to the player's one open space, or to the list if they have more."""
    match list(joined_spaces(player).filter(archived_at=None)[:2]):
        case []:
            return reverse("account")
        case [only]:
            return only.get_absolute_url()
    return reverse("spaces")
