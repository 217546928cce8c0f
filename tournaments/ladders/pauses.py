"""Pausing a bot that keeps faulting, since it wastes its rivals' time."""

from django.core.exceptions import PermissionDenied
from django.db import transaction

from tournaments.ladders.ledger import faulted_games
from tournaments.ladders.models import Ladder, Rating
from tournaments.matches.models import Seat
from tournaments.notices.telling import tell_owner
from tournaments.players.models import Visitor
from tournaments.submissions.models import Bot

FAULTY_SHARE = 0.1  # of a spell's games
FAULTY_SPELLS = 5  # in a row


def after_faults(ladder: Ladder, rating: Rating, seat: Seat, games: int) -> dict[str, int | None]:
    """The changes to a rating that count a match's faults, and pause it after too many.

    Faults are judged in spells as long as a whole match, since one fault is a large share of a
    short one. House bots are never paused, as they anchor the scale. Nor is any bot in a final.
    """
    if ladder.in_final or seat.version.bot.owner.is_house or rating.paused:
        return {}
    games, faults = rating.spell_games + games, rating.spell_faults + faulted_games(seat)
    is_faulty = faults >= FAULTY_SHARE * games
    # A faulty spell ends with a faulty match, so that a pause can lead to a log with the fault.
    if games < ladder.games_per_match or (is_faulty and not faulted_games(seat)):
        return {"spell_games": games, "spell_faults": faults}
    streak = rating.faulty_streak + 1 if is_faulty else 0
    return {
        "spell_games": 0,
        "spell_faults": 0,
        "faulty_streak": streak,
        "paused_by": seat.match_id if streak >= FAULTY_SPELLS else None,
    }


def tell_of_pause(ladder: Ladder, bot: Bot) -> None:
    text = f"Your bot {bot.name} is paused on {ladder}, as it keeps faulting."
    tell_owner(bot.owner_id, f"pause {bot.pk} {ladder.pk}", text, bot.get_absolute_url())


def resume_bot(bot: Bot, visitor: Visitor) -> None:
    """Give its active version another try on every ladder that paused it."""
    if not bot.is_run_by(visitor):
        raise PermissionDenied("Only a bot's owner and the organisers can resume it.")
    paused = Rating.objects.active().filter(version__bot=bot).exclude(paused_by=None)
    for rating in paused.select_related("ladder"):
        with transaction.atomic():
            rating.ladder.lock()
            rating.with_copies.update(faulty_streak=0, paused_by=None)
            rating.ladder.revise()
