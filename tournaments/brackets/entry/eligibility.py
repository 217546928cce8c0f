"""Which bots may be entered in a tournament."""

from collections import defaultdict
from collections.abc import Sequence

from tournaments.ladders.disqualified import is_disqualified
from tournaments.submissions.models import PASSED, Bot, Version, VersionStatus


def obstacles(bots: Sequence[Bot]) -> dict[Bot, str]:
    """Why each of these bots cannot be entered, if it cannot. One that is being checked can."""
    versions = Version.objects.filter(bot__in=bots, status__in=[*PASSED, VersionStatus.CHECKING])
    disqualified = set(versions.filter(is_disqualified()).values_list("bot", flat=True))
    statuses = defaultdict(set)
    for bot_id, status in versions.exclude(is_disqualified()).values_list("bot", "status"):
        statuses[bot_id].add(status)

    found = {}
    for bot in bots:
        if bot.owner.is_deleted:
            found[bot] = f"{bot} belongs to a deleted account, so it cannot play."
        elif not statuses[bot.pk] and bot.pk in disqualified:
            found[bot] = f"{bot} is disqualified, so it cannot play."
        elif bot.retired and VersionStatus.CHECKING not in statuses[bot.pk]:
            found[bot] = f"{bot} is retired. A working upload brings it back."
        elif not statuses[bot.pk]:
            found[bot] = f"{bot} has no working version. Upload one that passes its check."
    return found


def eligible(bots: Sequence[Bot]) -> list[Bot]:
    barred = obstacles(bots)
    return [bot for bot in bots if bot not in barred]
