"""How much worker time each player has had lately, on all ladders together."""

from collections import defaultdict
from collections.abc import Sequence
from datetime import datetime, timedelta

from django.utils import timezone

from tournaments.ladders.models import WorkerTime
from tournaments.matches.models import Seat

HALF_LIFE = timedelta(minutes=30)
FORGOTTEN_AFTER = 12 * HALF_LIFE


def charge(seats: Sequence[Seat]) -> None:
    """Add a match's time to each owner's. The house is charged only when it plays by itself."""
    paying = [seat for seat in seats if not seat.version.bot.owner.is_house] or seats
    bills: dict[int, float] = defaultdict(float)
    for seat in paying:
        bills[seat.version.bot.owner_id] += seat.seconds
    now = timezone.now()
    accounts = WorkerTime.objects.select_for_update()
    for player in sorted(bills):  # one order on all ladders, or two results could deadlock
        account, _ = accounts.get_or_create(player_id=player, defaults={"at": now})
        account.seconds = _faded(account.seconds, account.at, now) + bills[player]
        account.at = now
        account.save()


def recent_seconds() -> dict[int, float]:
    """Each player's recent worker time."""
    now = timezone.now()
    rows = WorkerTime.objects.filter(at__gt=now - FORGOTTEN_AFTER)
    return {
        player: _faded(seconds, at, now)
        for player, seconds, at in rows.values_list("player", "seconds", "at")
    }


def _faded(seconds: float, since: datetime, now: datetime) -> float:
    return float(seconds * 0.5 ** ((now - since) / HALF_LIFE))
