"""What follows when a game comes, changes, goes or is retired."""

from django.core.exceptions import ValidationError
from django.db import transaction

from tournaments.games.known import known_game
from tournaments.games.models import KnownGame
from tournaments.games.recording import record_games
from tournaments.jobs.models import UNDER_WAY, JobStatus
from tournaments.jobs.queues import Queue
from tournaments.ladders.lifecycle import open_first_ladders
from tournaments.ladders.models import Ladder
from tournaments.matches.models import Match
from tournaments.spaces.current import everywhere, within
from tournaments.spaces.models import Space
from tournaments.submissions.house import submit_house_bots
from tournaments.submissions.models import Submission
from tournaments.tables.models import Table


@everywhere()
def take_in_games() -> None:
    """Store the games that the server starts with, and give each its ladders and house bots."""
    changed = record_games()
    for known in KnownGame.objects.all():
        _call_off_what_has_no_rules(known)
    # The new files may have mended what these failed on.
    Match.with_held.failed_in_the_game().filter(game__in=changed).retry()
    Table.objects.failed_in_the_game().filter(game__in=changed).retry()
    Submission.objects.failed_in_the_game().filter(version__bot__game__in=changed).retry()
    Ladder.objects.before_final().update(roster="")  # one whose rules are back has missed uploads
    _furnish_all()


@everywhere()
def retire_game(slug: str) -> None:
    """Nothing new begins. Running tournaments, checks and people's games go on to their ends."""
    _set_retired(slug, True)
    Match.objects.filter(game=slug, queue=Queue.LADDERS, status=JobStatus.WAITING).cancel()


@transaction.atomic
def bring_back_game(slug: str) -> None:
    _set_retired(slug, False)
    _furnish_all()


@transaction.atomic
def _set_retired(slug: str, retired: bool) -> None:
    known = known_game(slug)
    KnownGame.objects.bulk_create([known], ignore_conflicts=True)
    if not KnownGame.objects.filter(pk=slug).exclude(retired=retired).update(retired=retired):
        raise ValidationError(f"{known} is {'retired already' if retired else 'not retired'}.")


def furnish() -> None:
    """Give each game of the current space its first ladders and its house bots."""
    open_first_ladders()
    submit_house_bots()


def _furnish_all() -> None:
    for space in Space.objects.filter(archived_at=None).order_by("pk"):
        with within(space):
            furnish()


def _call_off_what_has_no_rules(known: KnownGame) -> None:
    """Cancel such ladder matches and challenges. Tournaments, checks and people's games wait."""
    unfinished = Match.with_held.filter(
        game=known.slug,
        queue__in=[Queue.LADDERS, Queue.CHALLENGES],
        status__in=[*UNDER_WAY, JobStatus.PARKED],
    )
    lost = [
        match.pk
        for match in unfinished.prefetch_related("seats")
        if known.why_unavailable(match.game_edition, len(match.seats.all()))
    ]
    Match.with_held.filter(pk__in=lost).cancel()
