import numpy as np
import pytest

from engine.rating.elo import Estimate, Meeting, apply_k, step
from engine.rating.scale import UNKNOWN_ERROR, expected_score
from engine.rating.tally import tally_match
from tests.engine.rating.simulation import random_ranks

NEW = Estimate(1500, UNKNOWN_ERROR)


def duel(wins, losses, own, rival, anchor=None):
    tally = tally_match([[[1, 2]]] * wins + [[[2, 1]]] * losses)
    return step(tally, [1, 2], {1: own, 2: rival}, anchor)


def test_the_five_games_in_wikipedias_elo_rating_system_lead_from_1613_to_1601():
    results = [(1609, 0), (1477, 0.5), (1388, 1), (1586, 1), (1720, 0)]
    assert [round(expected_score(1613, elo), 2) for elo, _ in results] == [
        0.51, 0.69, 0.79, 0.54, 0.35,
    ]  # fmt: skip
    meetings = [Meeting(Estimate(elo, 0), 1, score) for elo, score in results]
    assert round(apply_k(Estimate(1613, 0), 32, meetings).elo) == 1601


def test_a_rating_moves_by_k_times_the_surprise():
    after = duel(30, 20, Estimate(1500, 40), Estimate(1500, 40))[1]
    assert (after.score, after.expected) == (30, 25)
    assert after.elo == pytest.approx(1500 + after.k * 5)


def test_the_less_certain_version_moves_more_and_both_grow_surer():
    after = duel(35, 15, NEW, Estimate(1500, 10))
    assert after[1].elo - 1500 > 100 * (1500 - after[2].elo) > 0
    assert after[1].error < 60
    assert after[2].error < 10


def test_the_anchor_does_not_move():
    assert duel(50, 0, NEW, NEW, anchor=2)[2].elo == 1500


@pytest.mark.parametrize("rival", [NEW, Estimate(1500, 5), Estimate(2400, 5), Estimate(600, 5)])
@pytest.mark.parametrize("wins", [1, 10, 25, 40, 49])
def test_a_new_version_never_moves_past_what_its_first_match_showed(rival, wins):
    after = duel(wins, 50 - wins, NEW, rival)
    low, high = sorted([wins / 50, expected_score(1500, rival.elo)])
    assert low <= expected_score(after[1].elo, after[2].elo) <= high


@pytest.mark.parametrize("seats", range(2, 7))
def test_steps_alone_find_the_true_rating_within_the_stated_error(seats):
    rng = np.random.default_rng(seats)
    own = NEW
    for _ in range(40):
        tally = tally_match(random_ranks([1650] + [1500] * (seats - 1), 25, rng))
        after = step(tally, [1] + [0] * (seats - 1), {0: Estimate(1500, 0), 1: own}, anchor=0)[1]
        own = Estimate(after.elo, after.error)
    assert abs(own.elo - 1650) < 3 * own.error < 30


def test_six_equals_that_tie_stay_equal():
    tally = tally_match([[[1] * 6] * 6])
    after = step(tally, range(6), dict.fromkeys(range(6), NEW), anchor=None)
    assert {result.elo for result in after.values()} == {1500}
