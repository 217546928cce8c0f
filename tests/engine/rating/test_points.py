"""Ratings, intervals and comparisons of a game scored by points, where the truth is known."""

import math
import random
from itertools import combinations
from statistics import fmean

import pytest

from engine.formats import Result
from engine.formats.intervals import interval
from engine.rating.elo import Estimate, step
from engine.rating.fit import fit
from engine.rating.scale import ELO_PER_LOGIT, expected_score
from engine.rating.stretch import stretch_of
from engine.rating.tally import tally_match
from engine.scoring import Points, game_scores
from engine.sprt import SequentialTest, Verdict
from tests.support.examples import EXAMPLES

from .simulation import Ladder, Rows

SPAN = 200
STAKES, CHANCES = (1, 4, 40), (0.7, 0.28, 0.02)  # most hands are small, and a few are large
STRETCH = SPAN / 2 / math.sqrt(sum(s * s * c for s, c in zip(STAKES, CHANCES, strict=True)))


def play(elo, rival_elo, deals, rng, stakes=1):
    """A match in which each bot's expected score is just what the Elos promise."""
    edge = SPAN * (expected_score(elo, rival_elo, STRETCH) - 0.5)

    def game():
        won = edge + stakes * rng.choice((-1, 1)) * rng.choices(STAKES, CHANCES)[0]
        return [Points(won, SPAN), Points(-won, SPAN)]

    return [[game(), game()] for _ in range(deals)]


def test_a_ladders_intervals_cover_and_are_as_narrow_as_in_other_games():
    rng, elos = random.Random(0), [1500, 1440, 1530, 1600]
    covered, margins = [], []
    for _ in range(100):
        rows = Rows()
        for a, b in combinations(range(4), 2):
            rows.add(tally_match(play(elos[a], elos[b], 50, rng)), [a, b])
        ratings = fit(
            rows.values(), table_size=2, anchor=0, wanted=range(4), stretch=STRETCH
        ).ratings
        covered += [abs(ratings[v].elo - elos[v]) <= ratings[v].margin for v in (1, 2, 3)]
        margins.append(ratings[1].margin)
    assert 0.93 <= fmean(covered) <= 0.995
    assert fmean(margins) == pytest.approx(1.96 * 2 * ELO_PER_LOGIT / math.sqrt(200), rel=0.15)


def test_a_tournaments_intervals_cover():
    rng, truth = random.Random(0), expected_score(1600, 1500, STRETCH)
    covered = []
    for _ in range(200):
        samples = [Result.of(play(1600, 1500, 25, rng)).sample(0, [1]) for _ in range(2)]
        low, high = interval(samples, zeros=0)
        covered.append(low <= truth <= high)
    assert 0.92 <= fmean(covered) <= 0.995


def test_the_step_moves_a_new_version_to_its_rating():
    tally = tally_match(play(1600, 1500, 1000, random.Random(0)))
    after = step(tally, [1, 0], {1: Estimate(1500, 350), 0: Estimate(1500, 1)}, 0, STRETCH)[1]
    assert after.elo == pytest.approx(1600, abs=25)


def test_a_ladder_of_small_stakes_plays_on_until_its_order_is_sure():
    rng, elos = random.Random(0), [1500, 1502, 1504, 1506]

    def play_table(table):
        return play(elos[table[0]], elos[table[1]], 250, rng, stakes=0.1)

    ladder = Ladder(play_table, [None, 1, 2, 3], deals=250, stretch=STRETCH)
    result = ladder.run(games=100_000, refit_every=4)
    assert not ladder.tables(1)
    assert sorted(result.elos, key=result.elos.get) == [0, 1, 2, 3]
    assert max(rating.error for rating in result.ratings.values()) < 1


@pytest.mark.parametrize(
    ("lead", "verdict"), [(60, Verdict.BETTER), (-60, Verdict.WORSE), (0, Verdict.NO_DIFFERENCE)]
)
def test_a_comparison_is_on_the_ladders_scale(lead, verdict):
    rng, test = random.Random(1), SequentialTest(stretch=STRETCH)
    while test.verdict is Verdict.GO_ON:
        deals = play(1500 + lead, 1500, 25, rng)
        test.add(fmean(game_scores(leg)[0] for leg in deal) for deal in deals)
    assert (test.verdict, test.is_capped) == (verdict, False)
    assert test.difference.low < lead < test.difference.high


def test_wider_bounds_stretch_the_scale_as_much(add_game):
    rules = {"rules.py": (EXAMPLES["small-poker"] / "rules.py").read_text()}
    tight = add_game("tight", rules | {"game.toml": "points = [-3, 3]"})
    wide = add_game("wide", rules | {"game.toml": "points = [-30, 30]"})
    by_ranks = add_game("ranked", rules | {"game.toml": ""})
    assert 1 < stretch_of(tight, 2) < 3
    assert stretch_of(wide, 2) == pytest.approx(10 * stretch_of(tight, 2))
    assert stretch_of(by_ranks, 2) is None
