"""A player's notices, from all their spaces."""

from datetime import timedelta
from functools import cache

from django.db.models import Q, QuerySet
from django.http import HttpRequest
from django.utils import timezone

from tournaments.notices.models import Notice
from tournaments.players.models import Player
from tournaments.spaces import rules
from tournaments.spaces.models.space import FIRST_SPACE_ID

KEPT = timedelta(days=90)


def notices_of(player: Player) -> QuerySet[Notice]:
    """All but those of a space that the player has left."""
    notices = Notice._base_manager.filter(player=player, space__erasing=False)
    if rules.RUN_SERVER.allows(player):
        return notices
    return notices.filter(Q(space=FIRST_SPACE_ID) | Q(space__in=player.memberships.values("space")))


def mark_read(player: Player, up_to: int) -> None:
    """Mark notices as read, but none that has come since the player last looked."""
    Notice._base_manager.filter(player=player, pk__lte=up_to, is_read=False).update(is_read=True)


def forget_old_notices() -> None:
    Notice._base_manager.filter(created_at__lt=timezone.now() - KEPT).delete()


def for_templates(request: HttpRequest) -> dict[str, object]:
    @cache
    def unread_notices() -> int:
        visitor = getattr(request, "user", None)
        if not isinstance(visitor, Player) or "HX-Request" in request.headers:
            return 0  # a poll does not replace the header
        return notices_of(visitor).filter(is_read=False).count()

    return {"unread_notices": unread_notices}
