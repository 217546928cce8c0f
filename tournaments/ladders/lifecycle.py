"""Opening, pausing and closing ladders."""

from math import ceil

from django.core.exceptions import ValidationError
from django.db import transaction
from django.db.models import F, Max
from django.db.models.functions import Now

from engine.games import GAMES
from tournaments.jobs.models import JobStatus
from tournaments.jobs.queues import Queue
from tournaments.ladders.models import Ladder, LadderStatus, Rating
from tournaments.ladders.roster import enter_new_versions
from tournaments.matches.models import Match

FINAL_GAMES = 4_000  # for each bot, on average
FEWEST_FINAL_GAMES = 100
MOST_FINAL_GAMES = 100_000


def open_first_ladders() -> None:
    """A game with no ladder gets one for two seats, named as the game, and one for four."""
    Ladder.objects.bulk_create(
        Ladder(slug=slug, game=game, table_size=table_size)
        for game in GAMES
        if not Ladder.objects.filter(game=game).exists()
        for slug, table_size in [(game, 2), (f"{game}-4", 4)]
    )


def open_ladder(ladder: Ladder) -> None:
    ladder.full_clean()
    ladder.save()
    enter_new_versions(ladder)


def pause_ladder(ladder: Ladder) -> None:
    """Matches that are running still end, and count."""
    _move(ladder, LadderStatus.PAUSED, allowed=[LadderStatus.OPEN])
    ladder.matches.filter(queue=Queue.LADDERS, status=JobStatus.WAITING).cancel()


def resume_ladder(ladder: Ladder) -> None:
    _move(ladder, LadderStatus.OPEN, allowed=[LadderStatus.PAUSED])


def close_ladder(ladder: Ladder, games: int = FINAL_GAMES) -> None:
    """Freeze the field and start its final, in which everyone begins again from no games.

    Authors kept the versions that had done well, so the results so far flatter the lucky.
    """
    if not FEWEST_FINAL_GAMES <= games <= MOST_FINAL_GAMES:
        raise ValidationError(
            f"A final has {FEWEST_FINAL_GAMES} to {MOST_FINAL_GAMES:,} games for each bot."
        )
    enter_new_versions(ladder)
    with transaction.atomic():
        _move(ladder, LadderStatus.CLOSING, allowed=[LadderStatus.OPEN, LadderStatus.PAUSED])
        ladder.ratings.exclude(paused_by=None).update(entered=False)
        fresh = Rating().standing()
        del fresh["disqualified"], fresh["pace"]
        ladder.ratings.update(**fresh, previous=None, chance_better=None, noted_at=None)
        ladder.fix_anchor()
        ladder.pairs.all().delete()
        finalists = ladder.ratings.active().values("original").distinct().count()
        ladder.final_from = Match.objects.aggregate(last=Max("pk", default=0))["last"] + 1
        ladder.final_matches = ceil(finalists * games / ladder.games_per_match / ladder.table_size)
        ladder.save(update_fields=["final_from", "final_matches"])
    ladder.matches.under_way().filter(queue=Queue.LADDERS, pk__lt=ladder.final_from).cancel()


def end_final(ladder: Ladder) -> None:
    """Cut it short: the final table stands on the games played so far."""
    with transaction.atomic():
        _move(ladder, LadderStatus.CLOSING, allowed=[LadderStatus.CLOSING])
        ladder.row.update(final_matches=F("final_played"))
    ladder.matches.under_way().filter(queue=Queue.LADDERS).cancel()


def close_finished_finals() -> None:
    """A final is over when the scheduler has nothing more for it. One more fit ranks everyone."""
    over = Ladder.objects.filter(status=LadderStatus.CLOSING, idle_revision=F("revision"))
    over.update(status=LadderStatus.CLOSED, closed_at=Now(), revision=F("revision") + 1)


@transaction.atomic
def _move(ladder: Ladder, status: LadderStatus, allowed: list[LadderStatus]) -> None:
    ladder.lock()
    if ladder.status not in allowed:
        raise ValidationError(f"The ladder is {ladder.status}, not {' or '.join(allowed)}.")
    ladder.status = status
    ladder.revision += 1
    ladder.save(update_fields=["status", "revision"])
