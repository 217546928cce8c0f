"""Opening, pausing and closing ladders."""

from itertools import chain, count
from math import ceil
from typing import NamedTuple

from django.core.exceptions import ValidationError
from django.db import IntegrityError, transaction
from django.db.models import Exists, F, Max, OuterRef, Q
from django.db.models.functions import Now

from tournaments.games.known import known_games, open_games
from tournaments.jobs.models import JobStatus
from tournaments.jobs.queues import Queue
from tournaments.ladders.models import Ladder, LadderStatus, Rating
from tournaments.ladders.models.rating import UNRATED
from tournaments.ladders.roster import enter_new_versions
from tournaments.matches.models import Match, Seat
from tournaments.matches.terms import default_terms
from tournaments.spaces.current import current_space_id
from tournaments.spaces.models.space import FIRST_SPACE_ID

FINAL_GAMES = 4_000  # for each bot, on average
FEWEST_FINAL_GAMES = 100
MOST_FINAL_GAMES = 100_000


def open_first_ladders() -> None:
    """Give each game with no ladder under its present rules those that its folder asks for.

    A space other than the first gets only one, of two seats if the game allows that.
    """
    known = known_games()
    for slug, game in open_games().items():
        if Ladder.objects.current().filter(game=slug).exists():
            continue
        edition = known[slug].edition
        stem, sizes = slug if edition == 1 else f"{slug}-e{edition}", list(game.ladders)
        if current_space_id() != FIRST_SPACE_ID:
            stem = stem if Ladder.objects.filter(slug=slug).exists() else slug
            sizes = [2] if 2 in game.table_sizes else sizes[:1]
        for size in sizes:
            name = stem if size == sizes[0] else f"{stem}-{size}"
            terms = default_terms(game) | {"table_size": size}
            Ladder.objects.create(slug=_free_slug(name), game=slug, game_edition=edition, **terms)


def _free_slug(wanted: str) -> str:
    slugs = chain([wanted], (f"{wanted}_{number}" for number in count(2)))
    return next(slug for slug in slugs if not Ladder.objects.filter(slug=slug).exists())


def open_ladder(ladder: Ladder) -> None:
    ladder.full_clean()
    try:
        with transaction.atomic():
            ladder.save()
    except IntegrityError:
        ladder.validate_unique()  # another request has taken its slug since the check above
        raise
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
    require_closable(ladder, games)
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
        ladder.final_games = final_size(ladder, finalists, games)
        ladder.save(update_fields=["final_from", "final_games"])
    ladder.matches.under_way().filter(queue=Queue.LADDERS, pk__lt=ladder.final_from).cancel()


def require_closable(ladder: Ladder, games: int) -> None:
    if not FEWEST_FINAL_GAMES <= games <= MOST_FINAL_GAMES:
        raise ValidationError(
            f"A final has {FEWEST_FINAL_GAMES} to {MOST_FINAL_GAMES:,} games for each bot."
        )
    if ladder.why_stopped:
        raise ValidationError(f"{ladder.why_stopped} So no final can be played.")
    if ladder.in_final:
        raise ValidationError(f"The ladder is {ladder.status}, not open or paused.")


def final_size(ladder: Ladder, finalists: int, games_each: int) -> int:
    """The games of a final, at the most."""
    return ceil(finalists * games_each / ladder.table_size)


class EarlyTable(NamedTuple):
    """What a ladder's leaderboard would be if its final ended now."""

    counts_earlier_games: bool
    finalists: int
    unranked: int  # of the finalists: those with no game that would count


def early_table(ladder: Ladder) -> EarlyTable:
    """What ending the final now would give.

    The earlier games count too, unless the final's own have given every finalist a rank.
    """
    finalists = ladder.ratings.playing()
    earlier = ladder.rated.filter(match__lt=ladder.final_from, counted=True)
    earlier_seats = Seat.objects.filter(
        match__in=earlier.values("match"),
        version__ratings__ladder=ladder,
        version__ratings__original=OuterRef("original"),
    )
    return EarlyTable(
        counts_earlier_games=finalists.filter(imprecise=True).exists() and earlier.exists(),
        finalists=finalists.count(),
        unranked=finalists.filter(UNRATED, ~Exists(earlier_seats)).count(),
    )


def end_final(ladder: Ladder) -> None:
    """Stop its games, and make the table that `early_table` describes."""
    with transaction.atomic():
        _move(ladder, LadderStatus.CLOSING, allowed=[LadderStatus.CLOSING])
        if ladder.has_final_games_left and early_table(ladder).counts_earlier_games:
            # The recount before the next fit puts them back in the tallies.
            ladder.rated.filter(match__lt=ladder.final_from).update(counted=False, stale=True)
            ladder.final_from = 0
        ladder.final_games = ladder.final_played
        ladder.save(update_fields=["final_from", "final_games"])
    ladder.matches.under_way().filter(queue=Queue.LADDERS).cancel()


def close_finished_finals() -> None:
    """Close each ladder whose final has no more matches to play. One more fit ranks everyone."""
    is_spent = Q(final_played__gte=F("final_games"), fitted_revision=F("revision"))
    closing = Ladder.objects.filter(status=LadderStatus.CLOSING)
    over = closing.filter(Q(idle_revision=F("revision")) | is_spent)
    over.update(status=LadderStatus.CLOSED, closed_at=Now(), revision=F("revision") + 1)


@transaction.atomic
def _move(ladder: Ladder, status: LadderStatus, allowed: list[LadderStatus]) -> None:
    ladder.lock()
    if ladder.status not in allowed:
        raise ValidationError(f"The ladder is {ladder.status}, not {' or '.join(allowed)}.")
    ladder.status = status
    ladder.revision += 1
    ladder.save(update_fields=["status", "revision"])
