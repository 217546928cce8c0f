from fractions import Fraction
from random import Random

import pytest

from engine.formats import MAX_EXTRA_DEALS, Result, Tournament, extra_deals

from .simulation import SINGLE, always, run


def test_a_game_score_is_the_share_of_rivals_beaten_with_a_tie_as_half():
    assert always(1, 2, 2, 4).scores == (1, Fraction(1, 2), Fraction(1, 2), 0)
    assert Result.of([[[1, 2], [1, 1]]]).scores == (Fraction(3, 4), Fraction(1, 4))


def test_scatter_is_between_deals_not_between_legs():
    seat_decides = Result.of([[[1, 2], [2, 1]]] * 2)
    deal_decides = Result.of([[[1, 2], [1, 2]], [[2, 1], [2, 1]]])
    assert seat_decides.sample(0, [1]).scatter == 0
    assert deal_decides.sample(0, [1]).scatter == 0.5


def test_leaving_out_a_rival_is_as_if_it_had_never_been_ranked():
    chance = Random(1)
    ranks = [[[chance.randint(1, 4) for _ in range(4)] for _ in range(4)] for _ in range(9)]
    without = Result.of([[leg[:3] for leg in deal] for deal in ranks])
    assert Result.of(ranks).sample(1, range(3)) == without.sample(1, range(3))


@pytest.mark.parametrize("ranks", [[], [[]], [[1, 2]], [[[1]]]])
def test_ranks_of_the_wrong_shape_are_refused(ranks):
    with pytest.raises(ValueError, match="indexed"):
        Result.of(ranks)


def test_a_result_for_another_number_of_seats_is_refused():
    ended = run(Tournament(SINGLE, 2))
    with pytest.raises(ValueError, match="not for 2 seats"):
        ended.with_result(ended.tables[0].key, always(1, 2, 3))


@pytest.mark.parametrize(
    ("ranks", "advance", "needed"),
    [
        ((1, 1), 1, True),
        ((1, 2), 1, False),
        ((1, 1), 0, False),
        ((1, 1, 3, 3), 2, False),
        ((1, 2, 2, 4), 2, True),
        ((1, 2, 2, 4), 1, False),
    ],
)
def test_only_a_tie_across_the_cut_needs_extra_deals(ranks, advance, needed):
    assert bool(extra_deals(always(*ranks), advance=advance, regular_deals=2)) == needed


def test_finalists_that_always_tie_play_a_bounded_number_of_extra_deals():
    deals = [[[1, 1], [1, 1]]] * 3
    while more := extra_deals(Result.of(deals), advance=1, regular_deals=3):
        deals += deals[:1] * more
    assert len(deals) == 3 + MAX_EXTRA_DEALS
