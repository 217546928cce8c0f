"""Where ratings stand on their ladders. It is worked out on reading, so it fits the Elos shown."""

import math
from collections.abc import Sequence

import numpy as np
from django.db.models import Case, When
from django.db.models.functions import Coalesce
from numpy.typing import NDArray

from engine.rating.places import TIE, Placed, Places
from engine.rating.scale import Z_95
from tournaments.ladders.models import Rating
from tournaments.ladders.models.rating import UNRATED

# An array takes a field of thousands in a fraction of the time that an object for each row would.
ROW = np.dtype(
    [(name, float) for name in (*Placed._fields, "ladder", "original", "up", "gap_error")]
)


def note_places(ratings: Sequence[Rating]) -> None:
    """Set the `place` and `close_to_above` of those that play and have an Elo, in one query."""
    ladders = {rating.ladder_id for rating in ratings}
    playing = Rating.objects.playing().filter(~UNRATED, ladder__in=ladders).order_by("-elo", "pk")
    playing = playing.annotate(
        is_ranked=Case(When(imprecise=False, games_to_confirm=0, then=1), default=0),
        up=Coalesce("above", 0),
    )
    rows = np.fromiter(playing.values_list(*ROW.names or ()), ROW)
    for ladder in ladders:
        entered = [each for each in ratings if each.ladder_id == ladder and each.entered]
        _note_on_one_ladder(entered, rows[rows["ladder"] == ladder])


def _note_on_one_ladder(ratings: Sequence[Rating], rows: NDArray[np.void]) -> None:
    _, firsts = np.unique(rows["original"], return_index=True)  # copies share one place
    field = rows[np.sort(firsts)]
    placed = np.column_stack([field[name] for name in Placed._fields])
    places, ranked = Places(placed), np.flatnonzero(field["is_ranked"])
    for rating in ratings:
        for at in np.flatnonzero(field["original"] == rating.original_id):
            rating.place = places.of(Placed(*placed[at]))
            if field[at]["is_ranked"] and (ahead := ranked.searchsorted(at)):
                rating.close_to_above = _is_close(field[ranked[ahead - 1]], field[at])


def _is_close(above: np.void, below: np.void) -> bool:
    return bool(above["elo"] - below["elo"] <= max(Z_95 * _gap_error(above, below), TIE))


def _gap_error(a: np.void, b: np.void) -> float:
    """The standard error of the gap between two ratings.

    It comes from the last fit, unless they have become neighbours since.
    """
    for one, other in (b, a), (a, b):
        if one["up"] == other["original"]:
            return float(one["gap_error"])
    return math.hypot(a["error"], b["error"])
