from collections import Counter
from random import Random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from engine.sprt import (
    MAX_ELO,
    SCORES,
    Difference,
    SequentialTest,
    Verdict,
    bounds,
    difference,
    log_likelihood_ratio,
)

from .comparisons import compare

MIRRORED = {Verdict.BETTER: Verdict.WORSE, Verdict.WORSE: Verdict.BETTER}


def repeat(score, **options):
    test = SequentialTest(**options)
    while test.add([score]) is Verdict.GO_ON:
        assert 0 < test.progress < 1
    assert test.progress == 1
    return test


def test_it_agrees_with_fastchess():
    """The figures are from the test suite of fastchess (github.com/Disservin/fastchess)."""
    assert bounds(0.05, 0.05) == pytest.approx((-2.94, 2.94), abs=0.005)
    llr = log_likelihood_ratio(
        dict(zip(SCORES, [223, 9863, 21279, 10037, 246], strict=True)), 0.5, 2.5
    )
    assert llr == pytest.approx(-3.07, abs=0.005)
    found = difference(dict(zip(SCORES, [34, 54, 63, 64, 75], strict=True)))
    assert (found.elo, (found.high - found.low) / 2) == pytest.approx((55.58, 27.65), rel=0.002)


@settings(derandomize=True, max_examples=60, deadline=None)
@given(st.lists(st.integers(0, 300), min_size=5, max_size=5))
def test_changing_the_bots_round_mirrors_the_result(counts):
    scores = [score for score, count in zip(SCORES, counts, strict=True) for _ in range(count)]
    new, old = SequentialTest(), SequentialTest()
    verdict = new.add(scores)
    assert old.add(1 - score for score in scores) is MIRRORED.get(verdict, verdict)
    found = new.difference
    assert old.difference == Difference(-found.elo, -found.high, -found.low)
    assert -MAX_ELO <= found.low <= found.elo <= found.high <= MAX_ELO


def test_identical_bots_are_soon_found_no_different():
    test = repeat(0.5)
    assert (test.verdict, test.deals) == (Verdict.NO_DIFFERENCE, 57)
    assert -20 < test.difference.low < test.difference.elo == 0 < test.difference.high < 20


@pytest.mark.parametrize(("score", "verdict"), [(1, Verdict.BETTER), (0, Verdict.WORSE)])
def test_a_whitewash_is_soon_decided(score, verdict):
    test = repeat(score)
    assert (test.verdict, test.deals) == (verdict, 8)
    assert abs(test.difference.elo) == MAX_ELO
    assert test.difference.low * test.difference.high > 0


def test_the_cap_ends_it_with_no_difference_found():
    test = SequentialTest(max_deals=30)
    assert test.add([1, 0, 0.5, 1, 0.5] * 5) is Verdict.GO_ON
    assert test.add([1] * 25) is Verdict.NO_DIFFERENCE
    assert test.deals == 30


def test_deals_that_arrive_after_the_verdict_change_nothing():
    test = repeat(1)
    found = test.difference
    assert test.add([0] * 500) is Verdict.BETTER
    assert test.difference == found


def test_before_any_deal_nothing_is_known():
    test = SequentialTest()
    assert (test.add([]), test.progress) == (Verdict.GO_ON, 0)
    assert test.difference == Difference(0, -MAX_ELO, MAX_ELO)


@pytest.mark.parametrize(("batch", "elo", "runs"), [(25, 40, 400), (1, 100, 300)])
def test_it_keeps_its_error_rates(batch, elo, runs):
    chance = Random(0)
    equal, ahead = (
        Counter(compare(lead, batch, chance, elo=elo).verdict for _ in range(runs))
        for lead in (0, elo)
    )
    allowed = 0.05 * runs + 2 * (0.05 * 0.95 * runs) ** 0.5
    assert runs - equal[Verdict.NO_DIFFERENCE] <= allowed
    assert runs - ahead[Verdict.BETTER] <= allowed
    assert not ahead[Verdict.WORSE]


def test_its_interval_holds_the_lead_although_it_stops_early():
    chance = Random(0)
    found = [compare(40, 25, chance, elo=40).difference for _ in range(400)]
    assert 0.945 <= sum(each.low <= 40 <= each.high for each in found) / len(found) < 0.985


@pytest.mark.parametrize(
    "options", [{"elo": 0}, {"elo": float("nan")}, {"alpha": 0}, {"beta": 0.5}, {"max_deals": 0}]
)
def test_senseless_settings_are_refused(options):
    with pytest.raises(ValueError, match=r"must be|at least"):
        SequentialTest(**options)


def test_a_score_that_no_deal_can_have_is_refused_with_its_whole_batch():
    test = SequentialTest()
    with pytest.raises(ValueError, match="mean score"):
        test.add([1, 2])
    assert test.deals == 0


def test_with_luck_taken_out_the_games_won_are_still_counted():
    test = SequentialTest()
    assert test.add([1, 0, 0.5, 1] * 20, luck=[0.5, -0.5, 0, 0.5] * 20) is Verdict.NO_DIFFERENCE
    assert (test.score, test.adjusted, test.counts) == (0.625, 0.5, [20, 0, 20, 0, 40])


def test_adjusted_scores_may_leave_the_range_of_a_score():
    chance, new, old = Random(1), SequentialTest(), SequentialTest()
    luck = [chance.uniform(-0.3, 0.2) for _ in range(25)]
    assert new.add([1] * 25, luck) is Verdict.BETTER
    assert old.add([0] * 25, [-each for each in luck]) is Verdict.WORSE
    assert new.adjusted > 1
    assert 0 < new.difference.low == -old.difference.high < new.difference.elo == MAX_ELO
