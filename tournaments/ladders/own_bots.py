"""How each of a player's bots stands, in a fixed number of queries."""

from collections import defaultdict
from dataclasses import dataclass

from django.db.models import F, OuterRef, Prefetch, Subquery

from tournaments.ladders.bot_report import ratings_of_bots
from tournaments.ladders.disqualified import disqualified_bots
from tournaments.ladders.models import Rating
from tournaments.players.models import Player
from tournaments.submissions.models import Bot, Submission, Version, VersionStatus
from tournaments.teams import owners


@dataclass(frozen=True)
class OwnBot:
    bot: Bot
    active: Version | None
    last_upload: Version | None
    ratings: list[Rating]
    is_disqualified: bool

    @property
    def is_paused(self) -> bool:
        return any(rating.status == "paused" for rating in self.ratings)


def own_bots(player: Player) -> list[OwnBot]:
    """A player's bots and their team's, by game and name, with the retired ones last."""
    versions = Version.objects.defer("log", "reason")
    uploads = Submission.objects.filter(version=OuterRef("pk")).order_by("-pk").values("pk")
    by_upload = versions.alias(upload=Subquery(uploads[:1])).order_by(
        F("upload").desc(nulls_last=True)
    )
    own = owners.own_ids(player)
    bots = Bot.objects.filter(owner__in=own).select_related("owner")
    bots = bots.order_by("retired", "game", "name", "pk").prefetch_related(
        Prefetch("versions", versions.filter(status=VersionStatus.ACTIVE), "active"),
        Prefetch("versions", by_upload[:1], "last_upload"),
    )
    ratings = defaultdict(list)
    for rating in ratings_of_bots(list(bots)):
        if not rating.disqualified:
            ratings[rating.version.bot_id].append(rating)
    disqualified = set(disqualified_bots().filter(owner__in=own).values_list("pk", flat=True))
    return [
        OwnBot(
            bot,
            active=next(iter(bot.active), None),
            last_upload=next(iter(bot.last_upload), None),
            ratings=ratings[bot.pk],
            is_disqualified=bot.pk in disqualified,
        )
        for bot in bots
    ]
