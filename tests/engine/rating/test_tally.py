from statistics import stdev

import msgspec
import numpy as np
import pytest

from engine.rating.tally import MatchTally, PairTally, pair_tallies, tally_match
from tests.engine.rating.simulation import Rows, random_ranks


def random_match(seats, deals=25):
    return random_ranks(range(1500, 1500 + 40 * seats, 40), deals, np.random.default_rng(seats))


def test_a_score_is_the_share_of_rivals_beaten_with_a_tie_as_half():
    tally = tally_match([[[1, 2, 2, 4]]])
    assert tally.scores() == [1, 0.5, 0.5, 0]


def test_six_seats_that_tie_share_everything_whatever_their_order():
    tally = tally_match([[[1] * 6] * 6] * 3)
    assert tally.scores() == [0.5] * 6
    rows = pair_tallies(tally, [1, 2, 3, 4, 5, 6])
    assert rows == pair_tallies(tally, [4, 6, 1, 5, 3, 2])
    assert [row[2:6] for row in rows] == [(18, 18, 18, 0)] * 15


@pytest.mark.parametrize("seats", range(2, 7))
def test_score_errors_are_those_of_the_deals_means(seats):
    ranks = random_match(seats)
    by_deal = [tally_match([deal]).scores() for deal in ranks]
    expected = [stdev(scores) / 5 for scores in zip(*by_deal, strict=True)]
    assert tally_match(ranks).score_errors() == pytest.approx(expected)


@pytest.mark.parametrize("seats", range(2, 7))
def test_a_versions_noise_with_its_rivals_adds_up_to_its_variance(seats):
    tally = tally_match(random_match(seats))
    noise = sum(row.noise for row in pair_tallies(tally, range(seats)) if row.first == 0)
    assert noise == pytest.approx(tally.covariance(0, 0), abs=seats / 2)


def test_luck_that_cancels_between_the_legs_of_a_deal_is_no_noise():
    tally = tally_match([[[1, 2], [2, 1]], [[2, 1], [1, 2]]])
    assert pair_tallies(tally, [7, 3]) == [PairTally(3, 7, 4, 4, 4, 0)]


def test_a_single_deal_keeps_its_lead_in_place_of_its_noise():
    tally = tally_match([[[1, 2], [1, 1]]])
    assert tally.score_errors() is None
    lone = {"lone_deals": 1, "lone_leads": -2, "lone_squares": 4}
    assert pair_tallies(tally, [7, 3]) == [PairTally(3, 7, 2, 1, 0, 0, **lone)]


def test_a_single_deal_that_the_last_release_stored_gives_the_row_that_it_added_then():
    stored = {"deals": 1, "games": 2, "points": [[0, 3], [1, 0]], "products": [[9, 3], [3, 1]]}
    tally = msgspec.convert(stored, MatchTally)
    assert pair_tallies(tally, [7, 3]) == [PairTally(3, 7, 2, 1, 0, 0)]


@pytest.mark.parametrize("seats", [2, 4, 6])
def test_single_deals_together_show_the_noise_that_one_long_match_does(seats):
    deals = random_ranks([1500] * seats, 300, np.random.default_rng(seats))
    rows = Rows()
    for deal in deals:
        rows.add(tally_match([deal]), range(seats))
    scatter = sum(row.lone_squares - row.lone_leads**2 / 300 for row in rows.values())
    noise = sum(row.noise for row in pair_tallies(tally_match(deals), range(seats)))
    assert scatter / (2 * seats) == pytest.approx(noise, rel=0.01)


def test_a_ladder_counts_the_adjusted_result_in_a_row_of_its_own():
    won_and_split = [[[1, 2], [1, 2]], [[1, 2], [2, 1]]]
    tally = tally_match(won_and_split, luck=[[[0, 1.5], [-1.5, 0]], [[0, -0.25], [0.25, 0]]])
    assert (tally.scores(), tally.rated.scores()) == ([0.75, 0.25], [4.75 / 8, 3.25 / 8])
    row = PairTally(3, 7, 4, 4.75, 4, 0.0625, adjusted=True, luck=1.25)
    assert pair_tallies(tally, [3, 7]) == [row]
    assert msgspec.convert(msgspec.to_builtins(tally), MatchTally) == tally


def test_a_house_bot_in_three_seats_meets_its_rival_three_times_and_never_itself():
    tally = tally_match([[[1, 2, 3, 4]]])
    assert [row[:4] for row in pair_tallies(tally, [9, 5, 9, 9])] == [(5, 9, 3, 4)]


def test_a_tally_survives_json():
    tally = tally_match(random_match(6))
    assert msgspec.json.decode(msgspec.json.encode(tally), type=MatchTally) == tally


@pytest.mark.parametrize(
    ("ranks", "message"),
    [
        ([], "one game"),
        ([[]], "one game"),
        ([[[1]]], "two contenders"),
        ([[[1, 2], [1, 2]], [[1, 2]]], "2 legs"),
        ([[[1, 2], [1, 2, 3]]], "2 ranks"),
    ],
)
def test_ranks_of_the_wrong_shape_are_refused(ranks, message):
    with pytest.raises(ValueError, match=message):
        tally_match(ranks)


def test_every_contender_needs_a_version():
    with pytest.raises(ValueError, match="2 contenders, not 3"):
        pair_tallies(tally_match([[[1, 2]]]), [1, 2, 3])
