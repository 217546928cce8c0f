import math
from random import Random

from engine.rating.places import Placed, Places

ANCHOR = Placed(1500, 60, 0, is_ranked=True)


def placed(elo, error, is_ranked=False):
    return Placed(elo, error, 1.96 * error, is_ranked)


def places(*field):
    return list(map(Places(field).of, field))


def test_the_anchor_is_not_first_below_a_provisional_bot_that_is_plainly_better():
    assert places(placed(1700, 60), ANCHOR) == [(None, 1, 1), (2, 2, 2)]


def test_a_lucky_first_match_takes_nobodys_rank():
    field = placed(1900, 250), placed(1600, 8, True), ANCHOR
    assert places(*field) == [(None, 1, 3), (1, 1, 2), (2, 2, 3)]


def test_equal_ratings_share_a_rank():
    field = placed(1600, 5, True), placed(1600, 5, True), ANCHOR
    assert places(*field) == [(1, 1, 2), (1, 1, 2), (3, 3, 3)]


def test_ranges_hold_the_rank_and_nearly_always_the_true_place():
    rng = Random(0)
    truths = sorted((rng.gauss(1500, 80) for _ in range(300)), reverse=True)
    errors = [math.exp(rng.uniform(1, 5)) for _ in truths]
    field = [placed(rng.gauss(t, e), e, e < 15) for t, e in zip(truths, errors, strict=True)]
    found = places(*field)
    assert all(best <= rank <= worst for rank, best, worst in found if rank)
    assert sum(best <= true <= worst for true, (_, best, worst) in enumerate(found, 1)) > 285


def test_ranges_are_those_of_comparing_every_two_versions():
    rng = Random(1)
    field = [placed(rng.gauss(1500, 80), rng.uniform(5, 20)) for _ in range(100)]
    for own, place in zip(field, places(*field), strict=True):
        leads = [(each.elo - own.elo) / math.hypot(each.error, own.error) for each in field]
        assert sum(lead > 1.97 for lead in leads) < place.best <= 1 + sum(z > 1.95 for z in leads)
