"""Keeping the disk from filling, by deleting the replays and logs of old matches.

Results and ratings stand without them. A tournament's are needed to verify it, and always stay.
"""

import heapq
import logging
import time
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import timedelta
from typing import Any

from django.contrib.sessions.models import Session
from django.db.models import (
    BinaryField,
    Expression,
    JSONField,
    Model,
    Q,
    QuerySet,
    TextField,
    Value,
)
from django.db.models.functions import Cast, Length, Now

from tournaments.ladders.models import Rating
from tournaments.matches.models import Records, SeatLog
from tournaments.reviews.models import Review
from tournaments.tables.models import Table

logger = logging.getLogger(__name__)

DELETED_AT_ONCE = 200
MEASURED_AT_ONCE = 5000
PAUSE_SECONDS = 0.1  # between batches; a writer that waits for SQLite tries this often
LONGEST_SECONDS = 60  # the next turn does the rest


@dataclass(frozen=True)
class LargeRows:
    """A kind of large row that can be deleted while its match's result stays."""

    model: type[Model]
    match: str  # the lookup from the row to its match

    def expendable(self) -> QuerySet[Any]:
        pauses = Rating.objects.exclude(paused_by=None).values("paused_by")
        rows = self.model._default_manager.filter(**{f"{self.match}__tournament": None})
        return rows.exclude(**{f"{self.match}__in": pauses})

    def sizes(self) -> Iterator[tuple[int, int]]:
        """The match and the size of each row, newest first, read only as far as it is asked."""
        rows = self.expendable().order_by("-pk").values_list("pk", self.match, self._size())
        batch = list(rows[:MEASURED_AT_ONCE])
        while batch:
            yield from (row[1:] for row in batch)
            batch = list(rows.filter(pk__lt=batch[-1][0])[:MEASURED_AT_ONCE])

    def _size(self) -> Expression:
        size: Expression = Value(0)
        for field in self.model._meta.fields:
            if isinstance(field, BinaryField | TextField):
                size += Length(field.name)
            elif isinstance(field, JSONField):
                size += Length(Cast(field.name, TextField()))
        return size


LARGE_ROWS = [LargeRows(Records, "match"), LargeRows(SeatLog, "seat__match")]


def prune(days: int, megabytes: int) -> None:
    deadline = time.monotonic() + LONGEST_SECONDS
    long_ago = Now() - timedelta(days=days)
    surplus = _newest_match_without_room(megabytes * 2**20)
    expired = [
        kind.expendable().filter(
            Q(**{f"{kind.match}__lte": surplus}) | Q(**{f"{kind.match}__finished_at__lt": long_ago})
        )
        for kind in LARGE_ROWS
    ]
    expired.append(Table.objects.filter(moved_at__lt=long_ago))  # finished, or long abandoned
    expired.append(Review.objects.filter(created_at__lt=long_ago))  # it can be made again
    expired.append(Session.objects.filter(expire_date__lt=Now()))
    # In turn, so that a flood of one kind leaves time for the others.
    while expired and time.monotonic() < deadline:
        expired = [rows for rows in expired if _delete_oldest(rows) == DELETED_AT_ONCE]


def _newest_match_without_room(room: int) -> int:
    for match_id, size in heapq.merge(*(kind.sizes() for kind in LARGE_ROWS), reverse=True):
        room -= size
        if room < 0:
            return match_id
    return 0


def _delete_oldest(rows: QuerySet[Any]) -> int:
    batch = list(rows.order_by("pk").values_list("pk", flat=True)[:DELETED_AT_ONCE])
    if batch:
        rows.filter(pk__in=batch).only("pk").delete()
        kind = rows.model._meta.model_name
        logger.info("Deleted %s of %s", len(batch), kind, extra={"kind": kind, "rows": len(batch)})
        time.sleep(PAUSE_SECONDS)
    return len(batch)
