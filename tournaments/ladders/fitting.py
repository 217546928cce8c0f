"""Fitting a ladder's ratings to all its results, and storing them."""

import time
from collections.abc import Sequence
from datetime import timedelta
from itertools import pairwise
from typing import TYPE_CHECKING

from django.db.models import F
from django.db.models.functions import Now

from engine.rating.scale import ANCHOR_ELO
from engine.rating.tally import PairTally
from tournaments.ladders import history
from tournaments.ladders.ledger import recount_some
from tournaments.ladders.models import Ladder, LadderStatus
from tournaments.ladders.writing import update_pairs, update_ratings
from tournaments.players.names import HOUSE

if TYPE_CHECKING:
    from engine.rating.fit import Fit

LONGEST_FIT = timedelta(minutes=1)  # after which another worker may try
REST_PER_FIT = 5  # so that a large ladder spends a sixth of one process on fitting
RECOUNTS_PER_FIT = 10
RECOUNT_PAUSE = 0.1  # seconds; a writer that waits for SQLite tries this often
LEAST_MOVE = 0.01  # Elo, for which a retired version is worth rewriting


def refit_if_due(ladder: Ladder) -> None:
    """Fit the ladder if it has changed. Only one fit runs at a time, however many results wait."""
    due = ladder.row.filter(revision__gt=F("fitted_revision"), fit_after__lte=Now())
    if due.update(fit_after=Now() + LONGEST_FIT):
        started = time.monotonic()
        fitted = refit(ladder)
        rest = timedelta(seconds=REST_PER_FIT * (time.monotonic() - started) if fitted else 0)
        ladder.row.update(fit_after=Now() + rest)


def refit(ladder: Ladder) -> bool:
    """Fit the ladder and store its ratings. False if a large correction is still being counted.

    The fit holds no lock. A result that arrives meanwhile leaves the ladder due again.
    """
    from engine.rating.fit import fit  # only the worker that fits pays for loading scipy

    stale = ladder.rated.filter(stale=True)
    for _ in range(RECOUNTS_PER_FIT):
        if not stale.exists() or not recount_some(ladder):
            break
        time.sleep(RECOUNT_PAUSE)
    ladder = ladder.row.get()
    if stale.exists():
        return False

    on_board = dict(ladder.ratings.active().values_list("original", "imprecise"))
    rows = ladder.pairs.values_list(*PairTally._fields).iterator(chunk_size=10_000)
    result = fit(
        rows,
        table_size=ladder.table_size,
        anchor=ladder.anchor_id(),
        wanted=on_board,
        owners=owners_of(ladder),
        ranked=[original for original, imprecise in on_board.items() if not imprecise],
        stretch=ladder.stretch,
    )
    _write_board(ladder, result)
    _write_comparisons(ladder, result)
    _write_retired(ladder, result)
    _write_surprises(ladder, result)
    history.take_snapshots(ladder)
    ladder.row.filter(fitted_revision__lt=ladder.revision).update(fitted_revision=ladder.revision)
    return True


def owners_of(ladder: Ladder) -> dict[int, int | None]:
    """The player of each original that has a rating here, or None for the house."""
    rows = ladder.ratings.values_list(
        "original", "original__bot__owner", "original__bot__owner__username"
    )
    return {original: None if name == HOUSE else owner for original, owner, name in rows}


def _write_board(ladder: Ladder, result: "Fit") -> None:
    imprecise = {original: rating.provisional for original, rating in result.ratings.items()}
    if ladder.status == LadderStatus.CLOSED:  # no more games will come, so all who played rank
        played = set(ladder.ratings.filter(games__gt=0).values_list("original", flat=True))
        imprecise = {
            original: imprecise[original] and original not in played for original in imprecise
        }
    confirmed = set(
        ladder.ratings.playing().filter(games_to_confirm=0).values_list("original", flat=True)
    )
    ranked = [
        original for original in imprecise if original in confirmed and not imprecise[original]
    ]
    gaps = _gaps(sorted(ranked, key=lambda original: -result.elos[original]), result)
    rows = [
        (original, elo, error, margin, imprecise[original], *gap)
        for original, (elo, error, margin, _) in result.ratings.items()
        for gap in [gaps.get(original, (None, 0))]
    ]
    columns = ["elo", "error", "margin", "imprecise", "above", "gap_error"]
    update_ratings(ladder, "original_id", columns, rows)


def _gaps(best_first: Sequence[int], result: "Fit") -> dict[int, tuple[int, float]]:
    return {
        below: (above, result.difference_error(above, below))
        for above, below in pairwise(best_first)
    }


def _write_comparisons(ladder: Ladder, result: "Fit") -> None:
    successors = ladder.ratings.active().exclude(previous=None)
    rows = [
        (pk, result.chance_better(new, old) if new != old and old in result.elos else None)
        for pk, new, old in successors.values_list("pk", "original", "previous__original")
        if new in result.ratings
    ]
    update_ratings(ladder, "id", ["chance_better"], rows)


def _write_surprises(ladder: Ladder, result: "Fit") -> None:
    reported = ladder.pairs.surprising().values_list("first", "second")
    rows = dict.fromkeys(reported, (0.0, 1.0))
    rows |= {(each.first, each.second): (each.errors, each.counted) for each in result.surprises}
    update_pairs(ladder, ["surprise", "counted"], [(*pair, *row) for pair, row in rows.items()])


def _write_retired(ladder: Ladder, result: "Fit") -> None:
    stored = dict(ladder.ratings.filter(entered=False).values_list("original", "elo"))
    rows = [
        (original, elo)
        for original, old in stored.items()
        if original not in result.ratings
        and abs((elo := result.elos.get(original, ANCHOR_ELO)) - old) > LEAST_MOVE
    ]
    update_ratings(ladder, "original_id", ["elo"], rows)
