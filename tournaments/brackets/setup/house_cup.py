"""The small cup that gives a new arena a bracket to look at."""

from django.db import transaction
from django.utils import timezone

from engine.programs import house_bots
from tournaments.brackets.entry.eligibility import eligible
from tournaments.brackets.entry.entries import enter_bots
from tournaments.brackets.models import Entry, Seeding, Tournament
from tournaments.games.known import open_games
from tournaments.matches.terms import default_terms
from tournaments.players.names import HOUSE
from tournaments.submissions.models import Bot

DEALS = 3


@transaction.atomic
def open_house_cup() -> None:
    """Create the cup, once. It starts when the checks are done, and can then never be deleted."""
    for_two = [game for game in open_games().values() if 2 in game.table_sizes]
    game = max(for_two, key=lambda each: len(house_bots(each.slug)), default=None)
    if Tournament.objects.exists() or not game or len(house_bots(game.slug)) < 2:
        return
    cup = Tournament.objects.create(
        slug="house-cup",
        name="House cup",
        description="The house bots played this short cup when the arena first started.",
        game=game.slug,
        format="double-elimination",
        **default_terms(game) | {"deals": DEALS},
        seeding=Seeding.HAND,
        entry=Entry.INVITATION,
        starts_at=timezone.now(),
    )
    bots = Bot.objects.filter(owner__username=HOUSE, game=cup.game)
    enter_bots(cup, None, eligible(list(bots.order_by("name"))))
