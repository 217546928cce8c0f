from collections.abc import Iterable

from django.db.models import Q

from engine.referee import Limits
from tournaments.brackets.field import gather
from tournaments.brackets.models import Entrant, Tournament
from tournaments.brackets.models.tournament import NOT_STARTED
from tournaments.players.models import Player
from tournaments.submissions.venues import Venue


class Tournaments(Venue):
    def limits(self, game: str) -> Iterable[Limits]:
        coming = Tournament.objects.filter(game=game, status__in=NOT_STARTED)
        return [tournament.limits for tournament in coming]

    def needed_versions(self, owner: Player) -> Iterable[int]:
        """Those that would play if a tournament started now, and those that one has frozen."""
        involved = Q(entrants__bot__owner=owner) | Q(admissions__player=owner)
        coming = Tournament.objects.filter(involved, status__in=NOT_STARTED).distinct()
        entrants = [entrant for tournament in coming for entrant in gather(tournament).entrants]
        entrants += Entrant.objects.filter(bot__owner=owner)  # last, as one may start meanwhile
        return [entrant.version_id for entrant in entrants if entrant.version_id]
