import math
from itertools import combinations, pairwise
from random import Random

import choix
import numpy as np
import pytest

from engine.rating import covariance, graph
from engine.rating.fit import fit
from engine.rating.graph import PairGraph
from engine.rating.likelihood import Likelihood
from engine.rating.scale import ELO_PER_LOGIT, RANKED_GAMES, UNKNOWN_ERROR, Z_95
from engine.rating.tally import PairTally, tally_match
from tests.engine.rating.simulation import Rows, by_strength


def duel(first, second, wins, losses):
    """A row of independent games."""
    return PairTally(first, second, wins + losses, 2 * wins, 0, 0)


def fit_duels(rows, wanted=None, anchor=0, **options):
    everyone = {version for row in rows for version in row[:2]}
    return fit(rows, table_size=2, anchor=anchor, wanted=wanted or everyone, **options)


def random_rows(elos, seats, matches, seed, deals=25):
    rng, play, rows = Random(seed), by_strength(elos, seed, deals), Rows()
    for _ in range(matches):
        table = rng.sample(range(len(elos)), seats)
        rows.add(tally_match(play(table)), table)
    return list(rows.values())


def likeliest_strengths(rows, anchor):
    """The plain Bradley–Terry fit, in logits."""
    graph = PairGraph(rows, [], anchor)
    return Likelihood(graph, graph.games, graph.rows["points"] / 2, prior=0).best_strengths()


def test_the_1987_baseball_season_gives_the_published_strengths():
    # Agresti, Categorical Data Analysis (2002), p. 438. Each two teams met 13 times; these are the
    # wins of each over those after it: Milwaukee, Detroit, Toronto, New York, Boston, Cleveland
    # and Baltimore.
    wins = [7, 9, 7, 7, 9, 11, 7, 5, 11, 9, 9, 7, 7, 8, 12, 6, 7, 10, 7, 12, 6]
    pairs = combinations(range(7), 2)
    rows = [duel(*pair, won, 13 - won) for pair, won in zip(pairs, wins, strict=True)]
    strengths = likeliest_strengths(rows, anchor=6).round(2).tolist()
    assert strengths == [1.58, 1.44, 1.29, 1.25, 1.11, 0.68, 0]
    error = fit_duels(rows, anchor=6).difference_error(0, 6)
    assert error / ELO_PER_LOGIT == pytest.approx(0.3, abs=0.08)


@pytest.mark.parametrize("seats", [2, 4])
def test_the_fit_agrees_with_choix(seats):
    rows = random_rows(np.linspace(1200, 1800, 12), seats, matches=60, seed=seats)
    wins = np.zeros((12, 12))
    for row in rows:
        wins[row.first, row.second] = row.points / 2
        wins[row.second, row.first] = row.games - row.points / 2
    strengths = choix.ilsr_pairwise_dense(wins)
    assert likeliest_strengths(rows, anchor=0) == pytest.approx(strengths - strengths[0], abs=1e-4)


def test_the_order_of_the_rows_changes_nothing_at_all():
    rows = random_rows([1500] * 10, seats=2, matches=50, seed=1)
    assert fit_duels(rows).ratings == fit_duels(rows[::-1]).ratings


def test_voiding_a_match_gives_the_ratings_of_a_ladder_that_never_had_it():
    play, kept, voided = by_strength([1500] * 3, seed=2), Rows(), Rows()
    tally, void = tally_match(play([0, 1])), tally_match(play([1, 2]))
    voided.add(void, [1, 2])
    for rows in kept, voided:
        rows.add(tally, [0, 1])
    voided.add(void, [1, 2], sign=-1)
    assert fit_duels(voided.values()).ratings == fit_duels(kept.values(), [0, 1, 2]).ratings


@pytest.mark.parametrize(("seats", "deals"), [(2, 25), (4, 25), (6, 5), (2, 1), (4, 2)])
def test_errors_match_the_real_scatter(seats, deals):
    misses = []
    for seed in range(15):
        elos = np.random.default_rng(seed).normal(1500, 80, 16)
        rows = random_rows(elos, seats, 60 if deals > 2 else 200, seed, deals)
        result = fit(rows, table_size=seats, anchor=0, wanted=range(16))
        misses += [
            (result.elos[a] - result.elos[b] - elos[a] + elos[b]) / result.difference_error(a, b)
            for a, b in combinations(range(16), 2)
        ]
    assert 0.88 < np.std(misses) < 1.12


@pytest.mark.parametrize(("ranks", "side"), [([2, 1], 1), ([1, 2], -1)])
def test_a_bot_that_never_lost_or_never_won_has_a_finite_rating_and_a_wide_interval(ranks, side):
    rows = Rows()
    rows.add(tally_match([[ranks] * 2] * 25), [0, 1])
    rating = fit_duels(rows.values()).ratings[1]
    assert 500 < side * (rating.elo - 1500) < 900
    assert 150 < rating.margin < 500
    assert rating.provisional


def test_a_bot_that_never_loses_is_ranked_in_the_end():
    assert not fit_duels([duel(0, 1, 0, RANKED_GAMES)]).ratings[1].provisional


def test_a_chain_of_total_wins_keeps_its_order():
    result = fit_duels([duel(i, i + 1, 0, 1_000_000) for i in range(12)])
    assert all(1000 < high - low < 3000 for low, high in pairwise(result.elos.values()))
    assert all(math.isfinite(rating.margin) for rating in result.ratings.values())


def test_identical_bots_on_paired_deals_are_soon_known_to_be_equal():
    rows = Rows()
    rows.add(tally_match([[[1, 2], [2, 1]]] * 100), [0, 1])
    result = fit_duels(rows.values())
    assert result.elos[1] == 1500
    assert 0 < result.ratings[1].margin < 10
    assert not result.told_apart(0, 1)
    assert result.chance_better(0, 1) == 0.5


def test_a_version_with_no_games_is_provisional_and_unknown():
    result = fit_duels([duel(0, 1, 400, 600)], wanted=[0, 1, 2])
    assert result.ratings[2] == (1500, UNKNOWN_ERROR, Z_95 * UNKNOWN_ERROR, True)
    assert result.chance_better(2, 1) == result.chance_better(1, 99) == 0.5


def test_an_empty_ladder_fits():
    assert fit([], table_size=2, anchor=None, wanted=[]).ratings == {}
    assert fit([], table_size=4, anchor=0, wanted=[0]).ratings[0].margin == 0


def test_a_group_cut_off_from_the_anchor_is_provisional_but_ordered_within_itself():
    result = fit_duels([duel(0, 1, 3000, 2000), duel(2, 3, 4000, 1000)])
    assert [rating.provisional for rating in result.ratings.values()] == [False, False, True, True]
    assert result.told_apart(2, 3)
    assert not result.told_apart(2, 1)


@pytest.mark.parametrize("anchor", [None, 9])
def test_without_its_anchor_a_ladder_is_centred_on_1500_and_still_ranked(anchor):
    ratings = fit_duels([duel(0, 1, 600, 400)], anchor=anchor).ratings
    assert ratings[0].elo + ratings[1].elo == pytest.approx(3000)
    assert ratings[0].margin == pytest.approx(ratings[1].margin)
    assert not any(rating.provisional for rating in ratings.values())


def test_a_well_ordered_field_does_not_wait_for_its_distance_to_the_anchor():
    field = [duel(a, b, 500, 500) for a, b in combinations(range(1, 11), 2)]
    result = fit_duels([duel(0, 1, 10, 10), *field])
    assert all(result.ratings[v].margin > 140 for v in range(1, 11))
    assert not any(rating.provisional for rating in result.ratings.values())
    assert result.difference_error(2, 3) < 6


def test_until_the_anchor_has_played_only_it_is_ranked():
    ratings = fit_duels([duel(1, 2, 3000, 3000)], wanted=[0, 1, 2]).ratings
    assert (ratings[0].margin, ratings[0].provisional) == (0, False)
    assert (ratings[1].margin, ratings[1].provisional) == (Z_95 * UNKNOWN_ERROR, True)


def test_the_prior_does_not_drag_a_large_field_towards_the_anchor():
    ring = [duel(v, v + 1, 500, 500) for v in range(1, 400)]
    result = fit_duels([duel(0, 1, 100, 1000), *ring])
    assert result.elos[400] == pytest.approx(1900, abs=2)


def test_a_version_is_compared_with_its_retired_predecessor():
    result = fit_duels([duel(0, 1, 500, 500), duel(0, 2, 460, 540)], wanted=[0, 2])
    assert set(result.ratings) == {0, 2}
    assert result.difference_error(2, 1) == pytest.approx(15.6, abs=0.1)
    assert result.chance_better(2, 1) == pytest.approx(0.963, abs=0.002)


def test_errors_on_a_ladder_too_big_to_solve_exactly_are_close_to_exact(monkeypatch):
    rows = random_rows(np.linspace(1400, 1600, 150), seats=2, matches=1500, seed=3, deals=10)
    exact = fit_duels(rows, wanted=range(30))
    monkeypatch.setattr(covariance, "ALL_EXACT_UP_TO", 0)
    monkeypatch.setattr(graph, "DENSE_UP_TO", 0)
    sampled = fit_duels(rows, wanted=range(30))
    for version in range(1, 30):
        assert sampled.ratings[version][:3] == pytest.approx(exact.ratings[version][:3], rel=0.05)
        for other in version - 1, version + 100:
            expected = exact.difference_error(version, other)
            assert sampled.difference_error(version, other) == pytest.approx(expected, rel=0.08)
