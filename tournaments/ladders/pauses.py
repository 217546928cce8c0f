"""Pausing a bot that keeps faulting, since it wastes its rivals' time."""

from django.core.exceptions import PermissionDenied
from django.db import transaction

from tournaments.ladders.ledger import faulted_games
from tournaments.ladders.models import Ladder, Rating
from tournaments.matches.models import Seat
from tournaments.players.models import Visitor
from tournaments.submissions.models import Bot

FAULTY_SHARE = 0.1  # of a match's games
FAULTY_MATCHES = 5  # in a row


def note_faults(ladder: Ladder, rating: Rating, seat: Seat) -> None:
    """Count a faulty match, and pause the bot after several in a row.

    House bots are never paused, as they anchor the scale. Nor is any bot in a final.
    """
    if ladder.in_final or seat.version.bot.owner.is_house or rating.paused:
        return
    faulty = faulted_games(seat) >= FAULTY_SHARE * ladder.games_per_match
    streak = rating.faulty_streak + 1 if faulty else 0
    if streak != rating.faulty_streak:
        paused_by = seat.match_id if streak >= FAULTY_MATCHES else None
        rating.with_copies.update(faulty_streak=streak, paused_by=paused_by)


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
