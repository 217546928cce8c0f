"""Moving a ladder's ratings onto the best fit of all its results."""

import time
from datetime import timedelta

from django.db import transaction
from django.db.models import F
from django.db.models.functions import Now

from engine.rating.tally import PairTally
from tournaments.ladders.models import Ladder

LONGEST_FIT = timedelta(minutes=2)  # after which another worker may try
REST_PER_FIT = 5  # so that a large ladder spends a sixth of one process on fitting


def settle_if_due(ladder: Ladder) -> None:
    """One fit at a time, however many results are waiting for it."""
    row = Ladder.objects.filter(pk=ladder.pk)
    due = row.filter(revision__gt=F("settled_revision"), settle_after__lte=Now())
    if due.update(settle_after=Now() + LONGEST_FIT):
        started = time.monotonic()
        settle(ladder)
        rest = timedelta(seconds=REST_PER_FIT * (time.monotonic() - started))
        row.update(settle_after=Now() + rest)


def settle(ladder: Ladder) -> None:
    """The fit holds no lock. A result that arrives meanwhile leaves the ladder due again."""
    from engine.rating.fit import fit  # only the process that fits pays for loading scipy

    ladder.refresh_from_db(fields=["revision"])
    active = set(ladder.ratings.active().values_list("original", flat=True))
    rows = ladder.pairs.values_list(*PairTally._fields)
    result = fit(rows, seats=ladder.table_size, anchor=ladder.anchor_id(), wanted=active)
    with transaction.atomic():
        newer = Ladder.objects.filter(pk=ladder.pk, settled_revision__lte=ladder.revision)
        if newer.update(settled_revision=ladder.revision):
            for original, (elo, error, margin, vague) in result.ratings.items():
                rated = ladder.ratings.filter(original=original)
                rated.update(elo=elo, error=error, margin=margin, vague=vague)
