"""The pairs whose results are far from what their ratings predict, which may be thrown games."""

from typing import NamedTuple

from django.db.models import Max, Sum

from engine.rating.scale import expected_score
from tournaments.ladders.bot_report import ratings_by_original
from tournaments.ladders.models import Ladder, Rating

MOST_LISTED = 200


class SurprisingPair(NamedTuple):
    gainer: Rating  # it did better than expected
    loser: Rating
    games: int
    score: float  # the gainer's, as the fit counts it: with luck taken out where that was measured
    expected: float
    errors: float  # how far apart the two are, in standard errors
    counted: float  # the share of their usual weight that the fit gave these games


def surprising_pairs(ladder: Ladder) -> list[SurprisingPair]:
    """What the last fit found, the most surprising first."""
    pairs = ladder.pairs.surprising().values_list("first", "second")
    totals = pairs.annotate(Sum("games"), Sum("points"), Max("counted"), errors=Max("surprise"))
    rows = list(totals.order_by("-errors", "first", "second")[:MOST_LISTED])
    ratings = ratings_by_original(ladder.pk, {original for row in rows for original in row[:2]})
    found = []
    for first, second, games, points, counted, errors in rows:
        one, other = ratings[first], ratings[second]
        score, expected = points / (2 * games), expected_score(one.elo, other.elo, ladder.stretch)
        if score < expected:
            one, other, score, expected = other, one, 1 - score, 1 - expected
        found.append(SurprisingPair(one, other, games, score, expected, errors, counted))
    return found
