"""Making sure that an arena always keeps an active member of staff."""

from django.core.exceptions import ValidationError

from tournaments.players.models import Player

LAST_OF_STAFF = "This is the arena's last staff account. Make another player staff first."


def lock_staff() -> None:
    """Lock all staff until the transaction ends, so that changes to accounts take turns."""
    list(Player.objects.filter(is_staff=True).order_by("pk").select_for_update(no_key=True))


def is_last_of_staff(player: Player) -> bool:
    return list(Player.objects.staff().values_list("pk", flat=True)[:2]) == [player.pk]


def require_other_staff(player: Player) -> None:
    """Refuse if only this player is staff. Call it in the transaction that takes their rights."""
    lock_staff()  # or two of them could each leave the arena to the other
    if is_last_of_staff(player):
        raise ValidationError(LAST_OF_STAFF)
