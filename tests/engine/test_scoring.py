"""Scoring by points: one game, faults, and exact sums."""

import random
from itertools import permutations

import msgspec
import pytest

from engine.formats import Result, extra_deals
from engine.formats.intervals import interval
from engine.rating.tally import MatchTally, pair_tallies, tally_match
from engine.scoring import finishes, game_scores, halves
from tests.engine.rating.simulation import Rows


def game(*points, faulted=(), bounds=(-13, 13)):
    return finishes([1] * len(points), points, faulted, bounds)


def random_match(rng, seats=3, deals=5):
    def one():
        return game(*(rng.uniform(-13, 13) for _ in range(seats)))

    return [[one() for _ in range(seats)] for _ in range(deals)]


@pytest.mark.parametrize(
    ("points", "bounds", "scores"),
    [
        ((3, -3), (-13, 13), [16 / 26, 10 / 26]),
        ((13, -13), (-13, 13), [1, 0]),
        ((7, 7), (0, 10), [0.5, 0.5]),
        ((6, -3, -3), (-3, 9), [0.875, 0.3125, 0.3125]),
        ((0.25, -0.25), (-1, 1), [0.625, 0.375]),
        ((3e11, 1e11), (0, 1e12), [0.6, 0.4]),
    ],
)
def test_a_score_follows_the_lead_between_the_bounds(points, bounds, scores):
    assert game_scores(game(*points, bounds=bounds)) == pytest.approx(scores, abs=1e-7)


def test_without_bounds_the_points_do_not_count():
    assert finishes([1, 2, 3], [9, 5, 1], {0}, None) == [3, 1, 2]


def test_a_fault_never_pays_and_gives_away_no_more_than_the_stakes():
    rng = random.Random(0)
    for _ in range(300):
        points = [rng.randint(-5, 5) for _ in range(4)]
        others = set(rng.sample(range(1, 4), rng.randint(0, 2)))
        clean = game(*points, faulted=others, bounds=(-1000, 1000))
        faulty = game(*points, faulted=others | {0}, bounds=(-1000, 1000))
        for rival in range(1, 4):
            taken = halves(faulty[0], faulty[rival])
            assert taken <= halves(clean[0], clean[rival])
            assert taken == 1 if rival in others else 1 - 10 / 2000 <= taken < 1
        assert all(halves(a, b) + halves(b, a) == 2 for a, b in permutations(faulty, 2))


def test_equal_points_are_an_exact_tie_however_they_came():
    tied = [[game(1, -1), game(1, -1)], [game(5, -5), game(-7, 7)]]
    assert extra_deals(Result.of(tied), advance=1, regular_deals=2) == 5
    tied[0][0] = game(2, -2)
    assert extra_deals(Result.of(tied), advance=1, regular_deals=2) == 0


def test_deals_that_all_end_alike_do_not_claim_certainty():
    result = Result.of([[game(3, -3), game(-1, 1)]] * 25)
    low, high = interval([result.sample(0, [1])], zeros=0)
    assert high - low > 0.1


def test_voided_matches_leave_no_trace_after_being_stored():
    rng = random.Random(0)
    tallies = [tally_match(random_match(rng), stretch=2.5) for _ in range(30)]
    rows, kept = Rows(), Rows()
    for tally in tallies:
        rows.add(tally, [0, 1, 2])
    for tally in tallies[1:]:
        rows.add(msgspec.json.decode(msgspec.json.encode(tally), type=MatchTally), [0, 1, 2], -1)
    kept.add(tallies[0], [0, 1, 2])
    assert rows == kept


def test_results_by_ranks_are_stored_in_whole_numbers():
    ranks = [[[1, 2], [1, 1]], [[2, 1], [1, 2]], [[1, 2], [1, 2]]]
    assert msgspec.json.encode(tally_match(ranks)) == (
        b'{"deals":3,"games":6,"points":[[0,9],[3,0]],"products":[[29,7],[7,5]]}'
    )
    assert b"." not in msgspec.json.encode(Result.of(ranks))
    [row] = pair_tallies(tally_match(ranks), [0, 1])
    assert (row.games, row.points, row.measured_games, row.noise) == (6, 9, 6, 3)


def test_ladders_and_tournaments_give_the_same_scores():
    match = random_match(random.Random(1))
    assert tally_match(match).scores() == pytest.approx(Result.of(match).scores)
