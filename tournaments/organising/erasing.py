"""Erasing a space. It is hidden at once, and a chore deletes its rows in short transactions."""

import time
from collections.abc import Iterator
from itertools import chain
from typing import Any

from django.core.exceptions import ValidationError
from django.db import models, transaction

from tournaments.jobs.models import JobQuerySet, job_models
from tournaments.matches.models import Match
from tournaments.players.models import Player
from tournaments.spaces.current import current_space, everywhere
from tournaments.spaces.models import Space
from tournaments.submissions.models import Source, Version
from tournaments.submissions.retiring import empty_unused_sources

ROWS_AT_ONCE = 200
SECONDS_AT_ONCE = 3.0
PAUSE_SECONDS = 0.1  # after this much work; a writer that waits for SQLite tries this often


def why_not_erasable(space: Space) -> str:
    if space.is_first:
        return f"{space} is at the arena's own address, so it cannot be erased."
    return "" if space.is_archived else f"Archive {space} first."


@transaction.atomic
def erase() -> None:
    """Hide the current space for good, and free its address."""
    space = current_space()
    space.refresh_from_db(from_queryset=Space.objects.select_for_update(no_key=True))
    if reason := why_not_erasable(space):
        raise ValidationError(reason)
    Space.objects.filter(pk=space.pk).update(erasing=True, slug=f"erasing_{space.pk}")
    space.memberships.all().delete()
    for model in job_models():
        JobQuerySet[Any](model).filter(space=space).cancel()


@everywhere()
def delete_erased_rows() -> None:
    """Delete rows of erased spaces for a few seconds. The next call goes on from there."""
    began = rested = time.monotonic()
    # The rows that owned their teams' bots are the server's, so no key leads to them.
    owners = Player.objects.exclude(team_name="").filter(team=None)
    for _ in chain(_batches(Space.objects.filter(erasing=True)), _batches(owners)):
        now = time.monotonic()
        if now - began > SECONDS_AT_ONCE:
            return
        if now - rested > PAUSE_SECONDS:
            time.sleep(PAUSE_SECONDS)
            rested = time.monotonic()


def _batches(rows: models.QuerySet[Any]) -> Iterator[None]:
    """Delete the rows, each after all that depends on it. It yields after each transaction."""
    model = rows.model
    while ids := list(rows.order_by().values_list("pk", flat=True)[:ROWS_AT_ONCE]):
        for key in _keys_to(model):
            yield from _batches(key.model._base_manager.filter(**{f"{key.name}__in": ids}))
        _delete(model._base_manager.filter(pk__in=ids))
        yield


def _keys_to(model: type[models.Model]) -> list["models.ForeignKey[Any, Any]"]:
    """The foreign keys of the rows that cannot outlast one of this model."""
    keys = [
        relation.field
        for relation in model._meta.get_fields(include_hidden=True)
        if isinstance(relation, models.ManyToOneRel) and relation.on_delete is not models.SET_NULL
    ]
    # Indexes lead from a match to all that it caused, which is most of a space.
    return sorted(keys, key=lambda key: key.model is not Match)


@transaction.atomic
def _delete(rows: models.QuerySet[Any]) -> None:
    digests = set(rows.values_list("source", flat=True)) if rows.model is Version else set()
    rows.only("pk").delete()
    if digests:
        empty_unused_sources(digests)
        Source.objects.filter(pk__in=digests, versions=None).only("pk").delete()
