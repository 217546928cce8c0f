import numpy as np
import pytest

from engine.similarity.play import Choices, compare_play
from engine.similarity.positions import MOST_RUNS, NO_ANSWER, UNSTEADY

POSITIONS = 600
OPTIONS = [3] * POSITIONS


@pytest.fixture
def rng():
    return np.random.default_rng(0)


def sensible(rng):
    """It makes the usual choice, 0, nine times in ten."""
    return np.where(rng.random(POSITIONS) < 0.9, 0, rng.integers(1, 3, POSITIONS))


def with_lots(actions, share, rng):
    first, *others = (
        np.where(rng.random(POSITIONS) < share, rng.integers(0, 3, POSITIONS), actions)
        for _ in range(MOST_RUNS)
    )
    return np.where((first == others).all(axis=0), first, UNSTEADY)


def compared(*bots, options=OPTIONS):
    field = [Choices(key, frozenset([key]), True, list(bot)) for key, bot in enumerate(bots)]
    return compare_play(field, options)


def close(findings):
    return {pair.keys for pair in findings.pairs if pair.similarity > 0.5}


@pytest.mark.parametrize("others", [3, 40])
def test_only_bots_that_share_rare_choices_are_alike(rng, others):
    original, usual = sensible(rng), np.zeros(POSITIONS, int)
    noisy_copy = with_lots(original, 0.3, rng)
    field = [sensible(rng) for _ in range(others)]
    findings = compared(original, original, noisy_copy, usual, usual, *field)
    assert close(findings) == {(0, 1), (0, 2), (1, 2)}


def test_a_large_group_pushes_no_other_pair_out(rng):
    common, rare = sensible(rng), sensible(rng)
    findings = compared(rare, rare, *[common] * 20, *(sensible(rng) for _ in range(40)))
    assert (0, 1) in close(findings)
    assert {key for keys in close(findings) for key in keys} == set(range(22))


def test_bots_that_draw_lots_or_give_no_answer_are_named_and_not_compared(rng):
    lots = [with_lots(0, 1, rng) for _ in range(2)]
    findings = compared(*lots, [NO_ANSWER] * POSITIONS, sensible(rng))
    assert findings == ([], [0, 1], [2])


def test_a_position_that_comes_again_is_no_more_evidence(rng):
    odd, usual = np.ones(POSITIONS, int), np.zeros(POSITIONS, int)
    findings = compared(odd, odd, usual, usual, usual, options=[3, 3] + [0] * (POSITIONS - 2))
    assert close(findings) == set()
