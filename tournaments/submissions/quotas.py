"""A player's limits in a space. Whoever enforces one holds the lock on that player's bots."""

from dataclasses import dataclass
from datetime import timedelta
from math import ceil
from typing import Any

from django.core.exceptions import ValidationError
from django.db.models import QuerySet, Sum
from django.db.models.functions import Length
from django.template.defaultfilters import filesizeformat, pluralize
from django.utils import timezone

from engine.programs.limits import MB
from tournaments.players.models import Player
from tournaments.spaces.current import current_space
from tournaments.submissions.models import Source, Submission, Version, VersionStatus

HOUR = timedelta(hours=1)


@dataclass(frozen=True)
class Share:
    used: int
    most: int


def uploads(owner: Player) -> Share:
    return Share(
        _of_last_hour(_submissions(owner)).count(), current_space().quota("uploads_per_hour")
    )


def bots(owner: Player) -> Share:
    return Share(owner.bots.in_use().count(), current_space().quota("bots_per_player"))


def storage(owner: Player) -> Share:
    """The player's use of storage, in zipped bytes. Content that their bots share counts once."""
    used = _sources(owner).aggregate(size=Sum(Length("archive"), default=0))["size"]
    return Share(used, current_space().quota("storage_mb_per_player") * MB)


def require_hourly(events: QuerySet[Any], most: int, noun: str) -> None:
    """Refuse one more of these events, which have a `created_at`, if the hour has had its fill."""
    times = _of_last_hour(events).order_by("-created_at").values_list("created_at", flat=True)
    if blocking := times[most - 1 : most].first():
        minutes = max(1, ceil((blocking + HOUR - timezone.now()) / timedelta(minutes=1)))
        raise ValidationError(
            f"You have reached the limit of {most} {noun}{pluralize(most)} an hour. Try again in "
            f"{minutes} minute{pluralize(minutes)}. Until then, `arena play` tries a bot on your "
            "own machine.",
            code="rate",
            params={"retry_after": minutes * 60},
        )


def require_upload(owner: Player) -> None:
    if not owner.is_house:
        require_hourly(_submissions(owner), current_space().quota("uploads_per_hour"), "upload")


def require_room_for_bot(owner: Player) -> None:
    share = bots(owner)
    if share.used >= share.most and not owner.is_house:
        raise ValidationError(
            f"You have reached the limit of {share.most} bot{pluralize(share.most)}. Upload this "
            "as a new version of a bot that you have, or retire one on the page “Your limits”.",
            code="bots",
        )


def require_room_for_source(owner: Player, digest: str, size: int) -> None:
    if owner.is_house or _sources(owner).filter(digest=digest).exists():
        return
    share = storage(owner)
    if share.used + size > share.most:
        raise ValidationError(
            f"This upload takes {filesizeformat(size)}, and you have used "
            f"{filesizeformat(share.used)} of your {share.most // MB} MB. Make it "
            "smaller, or delete the source of old versions on the page “Your limits”.",
            code="storage",
        )


def _of_last_hour(events: QuerySet[Any]) -> QuerySet[Any]:
    return events.filter(created_at__gt=timezone.now() - HOUR)


def _submissions(owner: Player) -> QuerySet[Submission]:
    return Submission.objects.filter(version__bot__owner=owner)


def _sources(owner: Player) -> QuerySet[Source]:
    kept = Version.objects.filter(bot__owner=owner).exclude(status=VersionStatus.DELETED)
    return Source.objects.filter(digest__in=kept.values("source"))
