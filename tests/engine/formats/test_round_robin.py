from collections import Counter
from itertools import combinations
from math import comb

import pytest

from engine.formats.round_robin import schedule


def meetings(rounds):
    tables = (sorted(table) for tables in rounds for table in tables)
    return Counter(pair for table in tables for pair in combinations(table, 2))


def test_four_entrants_follow_the_berger_table():
    # FIDE Handbook C.05, Annex 1, counted from 0.
    assert schedule(4, 2, 1) == (((0, 3), (1, 2)), ((3, 2), (0, 1)), ((1, 3), (2, 0)))


@pytest.mark.parametrize("repeats", [1, 3])
def test_at_two_seats_every_pair_meets_equally_often(repeats):
    for entrants in range(2, 34):
        met = meetings(schedule(entrants, 2, repeats))
        assert met == dict.fromkeys(combinations(range(entrants), 2), repeats)


@pytest.mark.parametrize("size", range(3, 7))
def test_at_bigger_tables_all_play_every_round_and_all_meet_about_as_often(size):
    for entrants in range(2, 34):
        rounds = schedule(entrants, size, 1)
        for tables in rounds:
            assert sorted(one for table in tables for one in table) == list(range(entrants))
            assert max(map(len, tables)) - min(map(len, tables)) <= 1
        met = meetings(rounds)
        assert len(met) == comb(entrants, 2)
        assert max(met.values()) - min(met.values()) <= 3


@pytest.mark.parametrize("size", [3, 4, 5])
def test_in_a_square_field_all_meet_exactly_once(size):
    assert set(meetings(schedule(size * size, size, 1)).values()) == {1}


def test_repeats_at_bigger_tables_are_the_fewest_meetings_of_any_pair():
    met = meetings(schedule(14, 4, 3))
    assert len(met) == comb(14, 2)
    assert min(met.values()) >= 3


def test_a_searched_schedule_never_changes_under_a_running_tournament():
    assert schedule(7, 3, 1) == (
        ((0, 6), (1, 2, 3), (4, 5)),
        ((0, 1, 4), (2, 5), (3, 6)),
        ((0, 2, 4), (1, 6), (3, 5)),
        ((0, 3), (1, 5), (2, 4, 6)),
        ((0, 5, 6), (1, 2), (3, 4)),
    )
