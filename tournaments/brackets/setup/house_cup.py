"""The small cup that gives a new arena a bracket to look at."""

from django.db import transaction
from django.utils import timezone

from arena_game import GAMES
from tournaments.brackets.entry.eligibility import eligible
from tournaments.brackets.entry.entries import enter_bots
from tournaments.brackets.models import Entry, Seeding, Tournament
from tournaments.players.names import HOUSE
from tournaments.submissions.models import Bot

DEALS = 3


@transaction.atomic
def open_house_cup() -> None:
    """It starts when the checks are done, and cannot be deleted then, so this happens once."""
    if Tournament.objects.exists():
        return
    cup = Tournament.objects.create(
        slug="house-cup",
        name="House cup",
        description="The house bots played this short cup when the arena first started.",
        game=next(iter(GAMES)),
        format="double-elimination",
        deals=DEALS,
        seeding=Seeding.HAND,
        entry=Entry.INVITATION,
        starts_at=timezone.now(),
    )
    bots = Bot.objects.filter(owner__username=HOUSE, game=cup.game)
    enter_bots(cup, None, eligible(list(bots.order_by("name"))))
