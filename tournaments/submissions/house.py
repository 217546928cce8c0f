"""Submitting the house bots, which are checked and rated like any other."""

from collections.abc import Iterable

from django.core.exceptions import ValidationError
from django.db import transaction
from django.db.models import Q
from django.db.models.functions import Lower

from engine.programs import house_bots, house_program
from engine.referee.filling import FILLER, spare_seats
from tournaments.games.known import open_games
from tournaments.jobs.models import UNDER_WAY
from tournaments.players.accounts import house_player
from tournaments.players.names import HOUSE
from tournaments.submissions.checks import share_house_pass
from tournaments.submissions.models import PASSED, Bot, Version
from tournaments.submissions.uploads import submit


def submit_house_bots() -> None:
    """Submit every game's house bots.

    One that was rejected, or whose check was parked, gets another try. A game's new house bot is
    left out where a reference bot already has its name.
    """
    house = house_player()
    passed_or_pending = Q(status__in=PASSED) | Q(submissions__status__in=UNDER_WAY)
    versions = Version.objects.filter(passed_or_pending, bot__owner=house)
    known = set(versions.values_list("bot__game", "bot__name", "source"))
    taken = set(Bot.objects.filter(is_reference=True).values_list("game", Lower("name")))
    for game in open_games():
        for name in house_bots(game):
            program = house_program(game, name)
            if (game, name, program.digest) not in known and (game, name.lower()) not in taken:
                with transaction.atomic():  # so that no worker starts a needless check
                    share_house_pass(submit(house, game, name, program))


def fillers(game: str, table_sizes: Iterable[int], seated: int) -> list[int]:
    """The id of a house version for each seat that the table lacks."""
    if not (count := spare_seats(seated, table_sizes)):
        return []
    passed = Version.objects.filter(bot__owner__username=HOUSE, bot__game=game, status__in=PASSED)
    if not (version := passed.filter(bot__name=FILLER).order_by("pk").last()):
        raise ValidationError(f"The house bot {FILLER} has not passed its check.")
    return [version.pk] * count
