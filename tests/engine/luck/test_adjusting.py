"""Taking luck out: never a bias, much less variance between equals, and none added otherwise."""

import numpy as np
import pytest

from engine.luck.adjusting import Adjuster, evenness_of
from engine.luck.stored import MatchLuck
from engine.rating.elo import Estimate
from engine.rating.tally import tally_match
from engine.scoring import Points
from tests.engine.luck import dice_matches
from tests.engine.luck.dice import add_dice
from tests.engine.luck.dice_matches import BROKEN_FEATURES, banks_at, faults_when_behind

BETAS = np.array([0.5, 0.5])
EVEN = [[1, 1], [1, 1]]


def duels(deals, lead, rng):
    """Games that go to whoever is ahead in skill and luck, of which the controls see most."""
    seen, unseen = rng.normal(size=(2, deals, 2))
    won = lead + 0.95 * seen + 0.3 * unseen > 0
    finishes = np.stack([2 - won, 1 + won], axis=2).tolist()
    measured = np.tanh(2.5 * seen)[..., None] + rng.normal(0, 0.1, (deals, 2, 2))
    return finishes, measured[..., None, None] * np.array([[0, 1], [-1, 0]])


def leads(finishes, controls, evenness=None):
    """The first bot's mean lead, raw and adjusted."""
    raw = np.diff(finishes, axis=2).mean()
    return raw, raw - Adjuster(BETAS, 2, evenness).add(finishes, controls).mean()


def variance_ratio(deals, lead, evenness=None):
    rng = np.random.default_rng(0)
    raw, adjusted = np.var([leads(*duels(deals, lead, rng), evenness) for _ in range(200)], axis=0)
    return raw / adjusted


def test_a_deals_beta_depends_on_neither_its_own_games_nor_later_ones():
    finishes, controls = duels(12, 0, np.random.default_rng(0))
    others, other_controls = duels(12, -2, np.random.default_rng(1))
    taken = Adjuster(BETAS, 2).add(finishes, controls)
    changed = np.concatenate([controls[:6], -3 * controls[6:7], other_controls[7:]])
    then = Adjuster(BETAS, 2).add(finishes[:6] + others[6:], changed)
    assert np.abs(taken[6]).min() > 0.01
    assert then[:7] == pytest.approx(np.concatenate([taken[:6], -3 * taken[6:7]]))


def test_deals_give_the_same_in_batches_as_all_at_once():
    finishes, controls = duels(1_100, 0.2, np.random.default_rng(0))
    adjuster = Adjuster(BETAS, 2)
    batches = [
        adjuster.add(finishes[at : at + 25], controls[at:][:25]) for at in range(0, 1100, 25)
    ]
    assert np.concatenate(batches) == pytest.approx(Adjuster(BETAS, 2).add(finishes, controls))


@pytest.mark.parametrize(("deals", "evenness", "least"), [(25, None, 2.3), (1, EVEN, 2.8)])
def test_variance_falls_between_equals(deals, evenness, least):
    assert variance_ratio(deals, 0, evenness) > least


@pytest.mark.parametrize("lead", [1, 2])
@pytest.mark.parametrize("deals", [2, 25])
def test_a_lopsided_pair_is_no_worse_than_raw_with_no_ratings_to_say_so(deals, lead):
    assert variance_ratio(deals, lead) > 0.95


@pytest.mark.parametrize("finish", [[1, 2], [Points(1, 20), Points(-1, 20)]])
def test_nothing_is_taken_from_results_that_never_vary(finish):
    _, controls = duels(30, 0, np.random.default_rng(0))
    assert np.abs(Adjuster(BETAS, 2).add([[finish] * 2] * 30, controls)).max() < 1e-9


def test_luck_has_less_say_as_ratings_lie_further_apart_or_are_less_sure():
    known = [Estimate(elo, 10) for elo in (1500, 1550, 1900, 2400)]
    _, close, far, hopeless, new = evenness_of([*known, Estimate(1500, 350)])[0]
    assert 1 > close > 0.95 > far > new > 0.1 > 0.01 > hopeless


@pytest.mark.parametrize("seats", [2, 3, 4])
def test_real_games_vary_less_and_the_scores_still_share_out_the_whole(add_game, seats):
    ways = [banks_at(points) for points in (7, 16, 11, 20)][:seats]
    meter, finishes = dice_matches.play(add_dice(add_game), ways, 160 // seats)
    luck = meter.luck(finishes)
    tally = tally_match(finishes, luck=luck.by_deal())
    assert sum(tally.rated.score_errors()) < 0.9 * sum(tally.score_errors())
    assert sum(map(sum, tally.rated.points)) == sum(map(sum, tally.points))

    by_game = [luck.in_game(deal, leg) for deal in range(tally.deals) for leg in range(seats)]
    assert np.mean(by_game, axis=0) == pytest.approx(
        np.subtract(tally.scores(), tally.rated.scores())
    )
    assert MatchLuck.decode(luck.encode()) == luck


def test_a_bot_that_faults_whenever_it_is_unlucky_gains_nothing(add_game):
    meter, finishes = dice_matches.play(add_dice(add_game), [faults_when_behind, banks_at(16)], 400)
    by_deal = [deal[0][1] / 4 for deal in meter.luck(finishes).by_deal()]
    assert abs(np.mean(by_deal)) < 2.5 * np.std(by_deal) / 20 < 0.03


@pytest.mark.parametrize("features", [BROKEN_FEATURES, "import no_such_module"])
def test_an_evaluator_that_fails_gives_no_luck_and_says_why(add_game, features):
    game = add_dice(add_game, features=features)
    meter, finishes = dice_matches.play(game, [banks_at(8)] * 2, 2)
    assert (meter.luck(finishes), meter.name) == (None, None)
    assert "oops" in str(meter.error) or "no_such_module" in str(meter.error)


def test_a_game_without_an_evaluator_has_no_luck_and_no_error(add_game):
    meter, finishes = dice_matches.play(add_dice(add_game, fitted=False), [banks_at(8)] * 2, 2)
    assert (meter.luck(finishes), meter.error) == (None, None)
