import numpy as np
import pytest

from engine.banding import LOOKS, MARGIN, WRONG_BANDS, Threshold, Verdict, assess, judge

THREE_BANDS = [Threshold("easy", 0.6), Threshold("hard", 0.4), Threshold("hard", 0.55)]


def coin_tosses(rng, chance, deals=LOOKS[-1]):
    return (rng.binomial(2, chance, deals) / 2).tolist()


def marked(thresholds, supply):
    """The final assessment, and how many deals of each rival's supply it asked for."""
    played = dict.fromkeys(supply, 0)
    while True:
        assessment = assess(thresholds, {rival: supply[rival][:n] for rival, n in played.items()})
        if assessment.is_final:
            return assessment, played
        for rival, deals in assessment.more.items():
            played[rival] += deals


def test_at_first_every_rival_is_played_once():
    assessment = assess(THREE_BANDS, {})
    assert assessment.more == {"easy": LOOKS[0], "hard": LOOKS[0]}
    assert (assessment.band, assessment.is_final) == (None, False)


@pytest.mark.parametrize(("score", "band"), [(1.0, 2), (0.0, None)])
def test_a_bot_that_wins_or_loses_every_game_needs_one_short_match_a_rival(score, band):
    assessment, played = marked(THREE_BANDS, {"easy": [score] * 99, "hard": [score] * 99})
    assert (assessment.band, assessment.is_flagged) == (band, False)
    assert played == {"easy": LOOKS[0], "hard": LOOKS[0]}


def test_bands_that_share_a_rival_share_its_games():
    rng = np.random.default_rng(1)
    supply = {"easy": coin_tosses(rng, 0.9), "hard": coin_tosses(rng, 0.475)}
    assessment, played = marked(THREE_BANDS, supply)
    assert [each.verdict for each in assessment.findings] == ["above", "above", "below"]
    assert assessment.band == 1
    assert played["hard"] == max(each.deals for each in assessment.findings[1:]) > played["easy"]


def test_a_close_band_is_not_played_out_once_a_higher_one_is_reached():
    assessment, played = marked(THREE_BANDS, {"easy": [0.2, 1] * 999, "hard": [1] * 99})
    assert (assessment.band, played["easy"]) == (2, LOOKS[0])
    assert assessment.findings[0].verdict is Verdict.OPEN


def test_a_bot_on_the_line_has_the_benefit_of_the_doubt_and_is_flagged():
    assessment, played = marked([Threshold("rival", 0.5)], {"rival": [0, 1] * LOOKS[-1]})
    assert (assessment.band, assessment.is_flagged) == (0, True)
    assert played["rival"] <= LOOKS[-1]
    finding = assessment.findings[0]
    assert 0.48 < finding.low < finding.score == 0.5 < finding.high < 0.52


def test_with_less_luck_in_the_scores_the_cap_comes_sooner():
    noisy, quiet = (judge([0.5 - by, 0.5 + by] * 1600, 0.5, 0.005) for by in (0.4, 0.2))
    assert noisy.verdict is quiet.verdict is Verdict.CAPPED
    assert quiet.deals < noisy.deals / 3


def test_a_verdict_stands_whatever_is_played_after_it():
    finding = judge([1] * LOOKS[0] + [0] * 500, 0.5, 0.005)
    assert (finding.verdict, finding.deals, finding.score) == (Verdict.ABOVE, LOOKS[0], 1)
    assert 0.8 < finding.low < finding.high == 1


def test_a_match_that_was_cut_short_is_made_up_to_the_next_look():
    assert assess(THREE_BANDS[:1], {"easy": [1] * 5}).more == {"easy": LOOKS[0] - 5}


@pytest.mark.parametrize(
    ("least", "scores", "verdict"),
    [
        (0, [0], Verdict.ABOVE),
        (0.02, [0], Verdict.BELOW),
        (1, [1], Verdict.ABOVE),
        (1, [1, 1, 0.5], Verdict.BELOW),
        (0.5, [1.4, 0.9], Verdict.ABOVE),
        (0.5, [-0.4, 0.1], Verdict.BELOW),
        (0.5, [0.5], Verdict.CAPPED),
        (0.5, [0.505], Verdict.ABOVE),
    ],
)
def test_extreme_least_scores_and_scores_get_a_verdict(least, scores, verdict):
    assert judge(scores * LOOKS[-1], least, 0.005).verdict is verdict


@pytest.mark.parametrize("side", [-1, 1])
@pytest.mark.parametrize(
    "draw",
    [
        pytest.param(lambda rng, n: (rng.binomial(2, 0.5, n) / 2, 0.5), id="even"),
        pytest.param(lambda rng, n: (rng.binomial(2, 0.93, n) / 2, 0.93), id="lopsided"),
        pytest.param(lambda rng, n: (1.0 * (rng.random(n) < 0.9), 0.9), id="faults in whole deals"),
        pytest.param(lambda rng, n: (0.8 - rng.exponential(0.2, n), 0.6), id="skewed"),
    ],
)
def test_a_bot_at_the_margin_seldom_gets_the_wrong_band(draw, side):
    rng, runs, wrong = np.random.default_rng(7), 300, 0
    for _ in range(runs):
        scores, mean = draw(rng, LOOKS[-1])
        finding = judge(scores.tolist(), mean - side * MARGIN, WRONG_BANDS / 2)
        wrong += finding.is_reached != (side > 0)
    assert wrong <= 1.5 * WRONG_BANDS * runs  # the benchmark measures the rate closely
