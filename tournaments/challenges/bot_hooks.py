from collections.abc import Iterable

from tournaments.jobs.models import UNDER_WAY, JobStatus
from tournaments.jobs.queues import Queue
from tournaments.matches.models import Match
from tournaments.players.models import Player
from tournaments.submissions.hooks import BotHooks


class ChallengeHooks(BotHooks):
    def needed_versions(self, owner: Player) -> Iterable[int]:
        return Match.with_held.filter(
            queue=Queue.CHALLENGES,
            status__in=[*UNDER_WAY, JobStatus.PARKED],
            seats__version__bot__owner=owner,
        ).values_list("seats__version", flat=True)
