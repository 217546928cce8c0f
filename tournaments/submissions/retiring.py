"""Retiring bots and deleting sources.

Rows stay, so every result and rating still names its version.
"""

from collections.abc import Collection

from django.core.exceptions import PermissionDenied, ValidationError
from django.db import transaction
from django.db.models import QuerySet
from django.db.models.functions import Length

from tournaments.players.models import Player
from tournaments.spaces.current import everywhere
from tournaments.submissions.hooks import (
    announce_change,
    needed_versions,
    why_not_retired,
    withdraw_bot,
)
from tournaments.submissions.models import Bot, Source, Version, VersionStatus
from tournaments.submissions.uploads import lock_bots_of
from tournaments.teams import owners


def require_retirable(bot: Bot, player: Player) -> None:
    if not bot.is_managed_by(player):
        raise PermissionDenied("Only a bot's owner can retire it.")
    if reason := why_not_retired(bot):
        raise PermissionDenied(reason)


def retire_bot(bot: Bot, player: Player) -> None:
    """Retire a bot.

    It leaves the tournaments that have not started, and the ladders until an upload passes.
    """
    require_retirable(bot, player)
    withdraw_bot(bot)
    mark_retired(bot)
    announce_change(bot)


@transaction.atomic
def mark_retired(bot: Bot) -> None:
    """Only store that a bot is retired. The caller tells the hooks, outside any transaction."""
    lock_bots_of(bot.owner_id)
    bot.retired = True
    bot.save(update_fields=["retired"])
    bot.versions.update(unretires=False)  # a check that is under way no longer brings it back
    bot.versions.filter(status=VersionStatus.ACTIVE).update(status=VersionStatus.RETIRED)


def deletable_versions(owner: Player) -> QuerySet[Version]:
    """The versions whose source can be deleted, largest first, each with its `size` in bytes."""
    idle = [VersionStatus.REJECTED, VersionStatus.RETIRED]
    versions = Version.objects.filter(bot__owner=owner, status__in=idle)
    spare = versions.exclude(pk__in=needed_versions(owner)).select_related("bot__owner")
    sized = spare.defer("log", "reason").annotate(size=Length("source__archive"))
    return sized.order_by("-size", "pk")


def require_deletable(player: Player, versions: Collection[Version]) -> None:
    deletable = {
        pk
        for owner in {player, owners.owner_for(player)}
        for pk in deletable_versions(owner).values_list("pk", flat=True)
    }
    for version in versions:
        if not version.bot.belongs_to(player):
            raise PermissionDenied("Only a bot's owner can delete its source.")
        if version.pk not in deletable:
            raise ValidationError(
                f"The source of {version} cannot be deleted: it is gone already, or a check, "
                "ladder, match or tournament needs it. Nothing was deleted."
            )


@transaction.atomic
def delete_sources(player: Player, versions: Collection[Version]) -> None:
    """Delete all these sources, or none.

    A version keeps its digest, so the same upload brings it back as it was.
    """
    owners.lock_owner_for(player)
    require_deletable(player, versions)
    Version.objects.filter(pk__in=[version.pk for version in versions]).update(
        status=VersionStatus.DELETED, reason="", log="", editable=False
    )
    empty_unused_sources([version.source_id for version in versions])


@everywhere()
def empty_unused_sources(digests: Collection[str]) -> None:
    """Empty those of these sources that no version of any space keeps."""
    # Locked, as another player may be uploading the same content.
    sources = Source.objects.select_for_update(no_key=True).only("digest").order_by("digest")
    for source in sources.filter(digest__in=digests):
        if not source.versions.exclude(status=VersionStatus.DELETED).exists():
            source.builds.only("key").delete()
            Source.objects.filter(pk=source.pk).update(archive=b"", libraries=None)
