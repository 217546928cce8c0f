"""House bots enter like any other: they are submitted, checked and rated."""

from engine.games import GAMES
from engine.programs import house_bots, house_program
from tournaments.players.accounts import house_player
from tournaments.submissions.models import PASSED, Version, VersionStatus
from tournaments.submissions.uploads import submit


def submit_house_bots() -> None:
    house = house_player()
    known = Version.objects.filter(bot__owner=house, status__in=[VersionStatus.CHECKING, *PASSED])
    for game in GAMES:
        for name in house_bots(game):
            program = house_program(game, name)
            if not known.filter(bot__game=game, bot__name=name, source=program.digest).exists():
                submit(house, game, name, program)
