"""Where ratings stand on their ladders. It is worked out on reading, so it fits the Elos shown."""

import math
from collections import defaultdict
from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

from engine.rating.places import TIE, Placed, Places
from engine.rating.scale import Z_95
from tournaments.ladders.models import Rating
from tournaments.ladders.models.rating import UNRATED


class _Row(NamedTuple):
    ladder: int
    original: int
    elo: float
    error: float
    margin: float
    imprecise: bool
    games_to_confirm: int
    above: int | None
    gap_error: float

    @property
    def placed(self) -> Placed:
        is_ranked = not (self.imprecise or self.games_to_confirm)
        return Placed(self.elo, self.error, self.margin, is_ranked)


def note_places(ratings: Sequence[Rating]) -> None:
    """Set the `place` and `close_to_above` of those that play and have an Elo, in one query."""
    ladders = {rating.ladder_id for rating in ratings}
    playing = Rating.objects.playing().filter(~UNRATED, ladder__in=ladders).order_by("-elo", "pk")
    fields: dict[int, dict[int, _Row]] = defaultdict(dict)
    for row in map(_Row._make, playing.values_list(*_Row._fields)):
        fields[row.ladder][row.original] = row  # copies share one place

    for ladder, rows in fields.items():
        placed = {original: row.placed for original, row in rows.items()}
        places = Places(placed.values())
        ranked = [row for row in rows.values() if placed[row.original].is_ranked]
        above = {below.original: above for above, below in pairwise(ranked)}
        for rating in ratings:
            own = rating.original_id
            if rating.ladder_id == ladder and rating.entered and own in rows:
                rating.place = places.of(placed[own])
                rating.close_to_above = own in above and _is_close(above[own], rows[own])


def _is_close(above: _Row, below: _Row) -> bool:
    return above.elo - below.elo <= max(Z_95 * _gap_error(above, below), TIE)


def _gap_error(a: _Row, b: _Row) -> float:
    """The standard error of the gap between two ratings.

    It comes from the last fit, unless they have become neighbours since.
    """
    if b.above == a.original:
        return b.gap_error
    return a.gap_error if a.above == b.original else math.hypot(a.error, b.error)
