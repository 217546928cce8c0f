"""Raw and adjusted results in one fit, misfit, and thrown games."""

import math
from itertools import combinations

import numpy as np
import pytest

from engine.rating.fit import fit
from engine.rating.scale import ELO_PER_LOGIT, expected_score
from engine.rating.tally import PairTally, tally_deals
from tests.engine.rating.simulation import Rows


def row(first, second, lead, games, noise=1.0, adjusted=False):
    """Results just as that lead in Elo predicts, whose variance is `noise` times the usual."""
    score = expected_score(lead, 0)
    variance = 4 * noise * games * score * (1 - score)
    return PairTally(first, second, games, 2 * score * games, games, variance, adjusted)


def fitted(rows, **options):
    everyone = {version for each in rows for version in each[:2]}
    return fit(rows, table_size=2, anchor=0, wanted=everyone, **options)


def equals(count, games=300):
    return {pair: row(*pair, 0, games) for pair in combinations(range(count), 2)}


def test_raw_and_adjusted_results_count_by_their_own_variance():
    result = fitted([row(0, 1, 40, 4000), row(0, 1, 0, 4000, noise=0.25, adjusted=True)])
    assert result.elos[1] == pytest.approx(1500 - 40 / 5, abs=0.3)
    assert result.difference_error(0, 1) == pytest.approx(2 * ELO_PER_LOGIT / 20_000**0.5, rel=0.02)


@pytest.mark.parametrize("seats", [2, 4])
def test_matches_of_one_deal_show_their_noise_beside_each_other(seats):
    rng = np.random.default_rng(seats)
    luck = rng.normal(0, 0.4, (600, seats))
    deals = (seats + luck[:, :, None] - luck[:, None, :]) * (1 - np.eye(seats))
    together, apart, table = Rows(), Rows(), range(seats)
    together.add(tally_deals(deals.tolist(), seats), table)
    for deal in deals.tolist():
        apart.add(tally_deals([deal], seats), table)
    one, other = (
        fit(rows.values(), table_size=seats, anchor=0, wanted=table) for rows in (together, apart)
    )
    assert other.ratings[1].error == pytest.approx(one.ratings[1].error, rel=0.06)
    assert other.ratings[1].error < 4


@pytest.mark.parametrize(("points", "side"), [(-3.0, 1), (11.0, -1)])
def test_an_adjusted_score_outside_0_to_1_gives_a_finite_rating(points, side):
    rating = fitted([PairTally(0, 1, 4, points, 4, 1.0, adjusted=True)]).ratings[1]
    assert 200 < side * (rating.elo - 1500) < 1000
    assert math.isfinite(rating.margin)
    assert rating.provisional


def test_scores_outside_0_to_1_are_not_cut_off_between_close_bots():
    rows = [row(0, rival, 0, 10_000, adjusted=True) for rival in (1, 2)]
    rows += [PairTally(1, 3, 2, 5.0, 0, 0, True), PairTally(2, 3, 6, 3.0, 0, 0, True)]
    assert fitted(rows).elos[3] == pytest.approx(1500, abs=5)  # cut off, it would be 1540


def test_with_misfit_the_pair_that_met_most_does_not_decide():
    circle = [row(0, 1, 30, 1_000_000), row(1, 2, 30, 10_000), row(0, 2, -30, 10_000)]
    result = fitted(circle, owners=dict.fromkeys(range(3)))
    assert list(result.elos.values()) == pytest.approx([1500] * 3, abs=1)


def test_misfit_leaves_least_of_its_weight_to_the_pair_that_met_most():
    circle = [row(0, 1, 30, 100_000), row(1, 2, 30, 1000), row(0, 2, -30, 1000)]
    levels = fitted(circle, owners=dict.fromkeys(range(3))).levels(1)
    assert levels[0] < 0.01 < levels[2] < 1
    assert fitted(equals(3).values()).levels(1) == {0: 1, 2: 1}


def test_with_misfit_a_bot_that_met_one_rival_stays_in_doubt_however_long_they_played():
    rng = np.random.default_rng(0)
    field = [row(*pair, rng.normal(0, 20), 100_000) for pair in combinations(range(12), 2)]
    ratings = fitted([*field, row(1, 12, 0, 1_000_000)]).ratings
    assert ratings[12].error > 12
    assert ratings[2].error < 4


@pytest.mark.parametrize("thrown", [30, 60, 100, 200, 2000, -40, -60, -100, -300])
def test_two_rivals_move_a_rating_little_however_much_they_throw(thrown):
    rows = equals(8) | {(1, rival): row(1, rival, thrown, 600) for rival in (2, 3)}
    result = fitted(rows.values())
    assert abs(result.elos[1] - result.elos[7]) < 15
    if abs(thrown) >= 100:
        assert [each[:2] for each in result.surprises] == [(1, 2), (1, 3)]


def test_two_rivals_lift_a_rating_little_while_their_results_still_look_like_luck():
    rows = equals(8, games=200) | {(1, rival): row(1, rival, 75, 200) for rival in (2, 3)}
    guarded, unguarded = (
        fitted(rows.values()),
        fitted(rows.values(), owners=dict.fromkeys(range(8))),
    )
    assert guarded.elos[1] - guarded.elos[7] < 15 < 18 < unguarded.elos[1] - unguarded.elos[7]


def test_a_player_gains_nothing_by_spreading_thrown_games_over_many_versions():
    versions = range(10, 40)
    rows = [*equals(8).values()]
    rows += [row(rival, version, 0, 300) for version in versions for rival in (0, 2, 3)]
    rows += [row(1, version, 100, 30) for version in versions]
    apart, one_player = fitted(rows), fitted(rows, owners=dict.fromkeys(versions, 99))
    assert apart.elos[1] - 1500 > 20
    assert one_player.elos[1] - 1500 < 5


def test_honest_results_are_not_reported_and_keep_their_ratings():
    rng = np.random.default_rng(0)
    rows = [row(*pair, rng.normal(0, 347 / 200**0.5), 200) for pair in combinations(range(30), 2)]
    guarded, unguarded = fitted(rows), fitted(rows, owners=dict.fromkeys(range(30)))
    assert guarded.surprises == []
    assert guarded.elos == pytest.approx(unguarded.elos, abs=2)


def test_a_crowded_place_needs_more_games_for_a_rank_but_keeps_one_that_it_has():
    crowded = equals(12, games=60).values()
    assert fitted(crowded).ratings[1].provisional
    assert not fitted(crowded, ranked=[1]).ratings[1].provisional
    assert not fitted([row(0, 1, 100, 660)]).ratings[1].provisional
    assert fitted([row(0, 1, 100, 200)], ranked=[1]).ratings[1].provisional
