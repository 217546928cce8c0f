from collections.abc import Iterable

from engine.referee import Limits
from tournaments.jobs.models import UNDER_WAY, JobStatus
from tournaments.jobs.queues import Queue
from tournaments.ladders.models import Ladder, LadderStatus, Rating
from tournaments.matches.models import Match
from tournaments.players.models import Player
from tournaments.submissions.venues import Venue


class Ladders(Venue):
    def limits(self, game: str) -> Iterable[Limits]:
        return [ladder.limits for ladder in Ladder.objects.before_final().filter(game=game)]

    def needed_versions(self, owner: Player) -> Iterable[int]:
        """A final goes on with the versions that began it, even once they are retired."""
        entered = Rating.objects.filter(version__bot__owner=owner, entered=True)
        yield from entered.exclude(ladder__status=LadderStatus.CLOSED).values_list(
            "version", flat=True
        )
        yield from Match.objects.filter(
            queue=Queue.LADDERS,
            status__in=[*UNDER_WAY, JobStatus.PARKED],
            seats__version__bot__owner=owner,
        ).values_list("seats__version", flat=True)
