"""Changing the current space's settings, archiving it, and opening it again."""

from django.core.exceptions import ValidationError
from django.db import transaction
from django.utils import timezone

from tournaments.brackets.models import Status, Tournament
from tournaments.brackets.models.tournament import IN_PLAY
from tournaments.jobs.models import JobStatus
from tournaments.jobs.queues import Queue
from tournaments.matches.models import Match
from tournaments.operations.games import furnish
from tournaments.organising.forms import SettingsForm
from tournaments.spaces.archived import why_read_only
from tournaments.spaces.current import current_space, within
from tournaments.spaces.models import Space


@transaction.atomic
def change(form: SettingsForm) -> Space:
    """Save a valid form. A new game gets its ladder, and that of a dropped game stops."""
    _locked()
    if reason := why_read_only():
        raise ValidationError(reason)
    space = form.instance
    space.save(update_fields=list(form.fields))
    with within(space):
        furnish()
        if space.games is not None:
            waiting = Match.objects.filter(queue=Queue.LADDERS, status=JobStatus.WAITING)
            waiting.exclude(game__in=space.games).cancel()
    return space


@transaction.atomic
def archive() -> None:
    """Make the space read-only, and stop its games."""
    space = _locked()
    if space.is_archived:
        raise ValidationError(f"{space} is archived already.")
    if busy := Tournament.objects.filter(status__in=[*IN_PLAY, Status.STARTING]).order_by("pk"):
        raise ValidationError(f"Let “{busy[0]}” finish first, or cancel it.")
    space.archived_at = timezone.now()
    space.save(update_fields=["archived_at"])
    Match.with_held.filter(queue__in=[Queue.LADDERS, Queue.CHALLENGES]).cancel()


@transaction.atomic
def reopen() -> None:
    space = _locked()
    if not space.is_archived:
        raise ValidationError(f"{space} is not archived.")
    space.archived_at = None
    space.save(update_fields=["archived_at"])
    furnish()  # the server's games may have changed meanwhile


def _locked() -> Space:
    space = current_space()
    space.refresh_from_db(from_queryset=Space.objects.select_for_update(no_key=True))
    if space.erasing:
        raise ValidationError(f"{space} has been erased.")
    return space
