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

HOUR, DAY = timedelta(hours=1), timedelta(days=1)
PERIODS = {HOUR: "an hour", DAY: "a day"}


@dataclass(frozen=True)
class Share:
    used: int
    most: int


def uploads(owner: Player) -> Share:
    return Share(
        _recent(_submissions(owner), HOUR).count(), current_space().quota("uploads_per_hour")
    )


def bots(owner: Player) -> Share:
    return Share(owner.bots.in_use().count(), current_space().quota("bots_per_player"))


def storage(owner: Player) -> Share:
    """The player's use of storage, in zipped bytes. Content that their bots share counts once."""
    used = _sources(owner).aggregate(size=Sum(Length("archive"), default=0))["size"]
    return Share(used, current_space().quota("storage_mb_per_player") * MB)


def require_rate(events: QuerySet[Any], most: int, noun: str, period: timedelta = HOUR) -> None:
    """Refuse one more of these events, which have a `created_at`, if the period has its fill."""
    times = _recent(events, period).order_by("-created_at").values_list("created_at", flat=True)
    if blocking := times[most - 1 : most].first():
        minutes = max(1, ceil((blocking + period - timezone.now()) / timedelta(minutes=1)))
        wait, unit = (minutes, "minute") if minutes <= 90 else (ceil(minutes / 60), "hour")
        raise ValidationError(
            f"You have reached the limit of {most} {noun}{pluralize(most)} {PERIODS[period]}. Try "
            f"again in {wait} {unit}{pluralize(wait)}. Until then, `arena play` tries a bot on "
            "your own machine.",
            code="rate",
            params={"retry_after": minutes * 60},
        )


def require_upload(owner: Player) -> None:
    if not owner.is_house:
        require_rate(_submissions(owner), current_space().quota("uploads_per_hour"), "upload")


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


def _recent(events: QuerySet[Any], period: timedelta) -> QuerySet[Any]:
    return events.filter(created_at__gt=timezone.now() - period)


def _submissions(owner: Player) -> QuerySet[Submission]:
    return Submission.objects.filter(version__bot__owner=owner)


def _sources(owner: Player) -> QuerySet[Source]:
    kept = Version.objects.filter(bot__owner=owner).exclude(status=VersionStatus.DELETED)
    return Source.objects.filter(digest__in=kept.values("source"))
