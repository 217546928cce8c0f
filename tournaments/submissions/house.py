"""House bots enter like any other: they are submitted, checked and rated."""

from django.db.models import Q

from arena_game import GAMES
from engine.programs import house_bots, house_program
from tournaments.jobs.models import UNDER_WAY
from tournaments.players.accounts import house_player
from tournaments.submissions.models import PASSED, Version
from tournaments.submissions.uploads import submit


def submit_house_bots() -> None:
    """One that was rejected, or whose check was parked, gets another try."""
    house = house_player()
    passed_or_pending = Q(status__in=PASSED) | Q(submissions__status__in=UNDER_WAY)
    known = Version.objects.filter(passed_or_pending, bot__owner=house)
    for game in GAMES:
        for name in house_bots(game):
            program = house_program(game, name)
            if not known.filter(bot__game=game, bot__name=name, source=program.digest).exists():
                submit(house, game, name, program)
