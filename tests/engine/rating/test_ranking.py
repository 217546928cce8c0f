from itertools import pairwise

import pytest

from engine.rating.ranking import errors_for_a_rank, steady_errors
from engine.rating.scale import RANKED_ERROR


def test_the_goal_for_a_rank_tightens_smoothly_as_a_rival_comes_near():
    goals = [errors_for_a_rank([1500, 1500 + gap])[0] for gap in range(100, -1, -1)]
    assert goals[0] == pytest.approx(RANKED_ERROR)
    assert goals[-1] < 0.9 * RANKED_ERROR
    assert goals[20:] == sorted(goals[20:], reverse=True)
    assert max(wider - tighter for wider, tighter in pairwise(goals)) < 0.2


def test_luck_in_measuring_an_error_moves_no_rank_but_a_plainly_larger_error_does():
    steady = steady_errors([10, 9, 11, 5, 23], games=[400, 400, 400, 1600, 400])
    assert steady == pytest.approx([10, 10, 10, 5, 20])
