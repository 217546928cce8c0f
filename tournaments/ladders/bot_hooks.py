from collections.abc import Iterable

from django.db import transaction
from django.db.models import Q

from engine.referee import Limits
from tournaments.jobs.models import UNDER_WAY, JobStatus
from tournaments.jobs.queues import Queue
from tournaments.ladders.disqualified import is_disqualified
from tournaments.ladders.models import Disqualification, Ladder, LadderStatus, Rating
from tournaments.ladders.roster import enter_new_versions
from tournaments.matches.models import Match
from tournaments.players.models import Player
from tournaments.submissions.hooks import BotHooks
from tournaments.submissions.models import Bot, Version


class LadderHooks(BotHooks):
    def limits(self, game: str) -> Iterable[Limits]:
        ladders = Ladder.objects.current().before_final().filter(game=game)
        return [ladder.limits for ladder in ladders]

    def needed_versions(self, owner: Player) -> Iterable[int]:
        """The player's versions in a final, which goes on with them even once they are retired."""
        entered = Rating.objects.filter(version__bot__owner=owner, entered=True)
        ladders = Ladder.objects.exclude(status=LadderStatus.CLOSED)
        # Any other lets go of its retired versions before it plays again.
        may_play = ladders.current() | ladders.filter(status=LadderStatus.CLOSING)
        yield from entered.filter(ladder__in=may_play).values_list("version", flat=True)
        yield from Match.objects.filter(
            queue=Queue.LADDERS,
            status__in=[*UNDER_WAY, JobStatus.PARKED],
            seats__version__bot__owner=owner,
        ).values_list("seats__version", flat=True)

    def why_team_is_fixed(self, owner: Player) -> str | None:
        """Or the same program could play on under another owner."""
        barred = Disqualification.objects.filter(Q(player=owner) | Q(bot__owner=owner))
        return f"{owner}, or a bot of theirs, is disqualified." if barred.exists() else None

    def has_disqualified(self, version: Version) -> bool:
        return Version.objects.filter(is_disqualified(), pk=version.pk).exists()

    def follow_change(self, bot: Bot) -> None:
        for ladder in Ladder.objects.before_final().filter(game=bot.game):
            enter_new_versions(ladder)

    def drop(self, version: Version) -> None:
        """Take a rejected version off the ladders, even in a final. Its forfeits would mislead."""
        ladders = Ladder.objects.filter(game=version.bot.game).exclude(status=LadderStatus.CLOSED)
        for ladder in ladders:
            enter_new_versions(ladder)
            with transaction.atomic():
                ladder.lock()
                finalist = ladder.ratings.filter(version=version, entered=True)
                if ladder.status == LadderStatus.CLOSING and finalist.update(entered=False):
                    ladder.revise()
        own = Match.objects.under_way().filter(queue=Queue.LADDERS, seats__version=version)
        Match.objects.filter(pk__in=list(own.values_list("pk", flat=True))).cancel()
