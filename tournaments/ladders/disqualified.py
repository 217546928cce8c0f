"""Which versions a disqualification bars, on the ladders and everywhere else."""

from django.db.models import Exists, OuterRef, Q, QuerySet

from tournaments.ladders.models import Disqualification
from tournaments.submissions.models import Bot, Version, VersionStatus


def is_disqualified() -> Q:
    """A condition on a Version: its owner or bot is disqualified, or it copies such a bot.

    A copy is the same owner's upload of the same content. Another player's is not, as two may well
    upload the same starter.
    """
    same_content = Version.objects.filter(
        source=OuterRef("source"),
        bot__owner=OuterRef("bot__owner"),
        bot__game=OuterRef("bot__game"),
        bot__disqualification__isnull=False,
    )
    of_owner = Disqualification.objects.filter(player=OuterRef("bot__owner"))
    return Q(Exists(same_content)) | Q(Exists(of_owner))


def disqualified_bots() -> QuerySet[Bot]:
    """The bots that are disqualified, or whose owner or active version is."""
    active = Version.objects.filter(bot=OuterRef("pk"), status=VersionStatus.ACTIVE)
    of_owner = Disqualification.objects.filter(player=OuterRef("owner"))
    named = Q(disqualification__isnull=False) | Q(Exists(of_owner))
    return Bot.objects.filter(named | Q(Exists(active.filter(is_disqualified()))))
