from collections.abc import Iterable

from tournaments.players.models import Player
from tournaments.submissions.hooks import BotHooks
from tournaments.tables.models import Opponent, Table


class TableHooks(BotHooks):
    def needed_versions(self, owner: Player) -> Iterable[int]:
        """The player's versions at open tables.

        An abandoned game must not keep a source from deletion.
        """
        seated = Opponent.objects.filter(table__in=Table.objects.open(), version__bot__owner=owner)
        return seated.values_list("version", flat=True)
