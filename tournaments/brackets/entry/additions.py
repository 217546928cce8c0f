"""Entrants that organisers add in one go, by a form or by the API."""

from collections.abc import Sequence
from dataclasses import dataclass

from django.core.exceptions import ValidationError
from django.db import transaction

from tournaments.brackets.entry.eligibility import eligible
from tournaments.brackets.entry.entries import enter_bots, enter_class, enter_players, find_bots
from tournaments.brackets.models import Tournament
from tournaments.members.models import ClassList
from tournaments.players.models import Player
from tournaments.players.names import HOUSE
from tournaments.submissions.models import PASSED, Bot


@dataclass(frozen=True)
class Additions:
    bots: Sequence[str] = ()
    classes: Sequence[ClassList] = ()
    everyone: bool = False  # who has a bot
    house: bool = False

    @transaction.atomic
    def enter(self, tournament: Tournament, organiser: Player) -> None:
        """Enter them all, or none if any is refused."""
        of_game = Bot.objects.filter(game=tournament.game).select_related("owner")
        bots = find_bots(tournament.game, self.bots)
        if self.house:
            house = of_game.filter(owner__username=HOUSE, is_reference=False)
            bots += eligible([bot for bot in house if bot not in bots])
        if bots:
            enter_bots(tournament, organiser, bots)
        for class_list in self.classes:
            enter_class(tournament, organiser, class_list)
        if self.everyone:
            working = eligible(list(of_game.filter(versions__status__in=PASSED).distinct()))
            players = {bot.owner for bot in working if not bot.owner.is_house}
            enter_players(tournament, organiser, players, "every player with a bot")


def find_class(name: str) -> ClassList:
    classes = ClassList.objects.all()
    found = classes.filter(name=name).first() or classes.filter(name__iexact=name.strip()).first()
    if found is None:
        raise ValidationError(f"There is no class {name!r:.90}.")
    return found
