from collections import Counter
from itertools import combinations
from random import Random

import pytest
import rustworkx
from msgspec.structs import replace

from engine.formats import Format, Kind, Setup, Tournament, plan

from .simulation import always, apply, by_luck, matches, rows, run


def swiss(entrants, rounds, size=2):
    return Tournament(Setup(Format.SWISS, size, rounds=rounds), entrants)


def pairs(tables):
    return [pair for table in tables for pair in combinations(sorted(table), 2)]


def test_the_top_half_meets_the_bottom_half_and_the_last_seed_has_the_bye():
    tables = [table.entrants for table in plan(swiss(9, 3)).new]
    assert tables == [(1, 5), (2, 6), (3, 7), (4, 8), (9,)]


def test_winners_meet_winners():
    assert matches(run(swiss(8, 2)), round=2) == [(1, 3), (2, 4), (5, 7), (6, 8)]


@pytest.mark.parametrize(("entrants", "rounds"), [(5, 5), (6, 5), (8, 7), (9, 9), (12, 11)])
def test_a_small_field_can_play_every_pair_with_no_rematch_and_one_bye_each(entrants, rounds):
    for luck in range(12):
        ended = run(swiss(entrants, rounds), by_luck(Random(luck)))
        assert sorted(pairs(matches(ended))) == list(combinations(ended.seeds, 2))
        assert {row.byes for row in rows(ended).values()} == {entrants % 2}


def test_a_rematch_happens_only_when_no_pairing_avoids_it():
    forced = 0
    for luck in range(12):
        ended = run(swiss(14, 13), by_luck(Random(luck)))
        unmet = set(combinations(ended.seeds, 2))
        for round in range(1, 14):
            paired = set(pairs(matches(ended, round)))
            if not paired <= unmet:
                graph = rustworkx.PyGraph()
                graph.extend_from_edge_list(list(unmet))
                assert len(rustworkx.max_weight_matching(graph, max_cardinality=True)) < 7
                forced += 1
            unmet -= paired
    assert forced


def test_nobody_has_a_second_bye_before_all_have_had_one():
    ended = run(replace(swiss(8, 7), withdrawn=dict.fromkeys(range(4, 9), 2)), by_luck(Random(1)))
    byes = [table.entrants[0] for table in ended.tables if table.kind == Kind.BYE]
    assert sorted(byes[:3]) == sorted(byes[3:]) == [1, 2, 3]


@pytest.mark.parametrize(("entrants", "size"), [(24, 3), (32, 4), (60, 6)])
def test_bigger_tables_avoid_rematches_when_there_is_room(entrants, size):
    ended = run(swiss(entrants, 3, size), by_luck(Random(1)))
    assert set(Counter(pairs(matches(ended))).values()) == {1}


def test_a_corrected_result_leaves_later_pairings_alone():
    ended = run(swiss(8, 3))
    corrected = ended.with_result(ended.tables[0].key, always(2, 1))
    assert plan(corrected).discard == ()
    assert rows(corrected)[1].points == 2


def test_a_withdrawal_after_pairing_is_a_walkover_and_ends_being_paired():
    paired = apply(swiss(4, 2), plan(swiss(4, 2)))
    left = replace(paired, withdrawn={3: 1})
    (walkover,) = plan(left).new
    assert (walkover.kind, walkover.entrants, walkover.absent) == (Kind.WALKOVER, (1,), (3,))
    assert [table.key for table in plan(left).discard] == [walkover.key]
    assert all(3 not in t.entrants + t.absent for t in run(left).tables if t.round == 2)


def test_a_bye_counts_in_tie_breaks_as_a_rival_with_ones_own_points_up_to_half_the_rounds():
    # 1 beats 2, 1 beats 3, 2 beats 3, and each has a bye: 3, 2 and 1 points.
    figures = [(r.points, r.buchholz, r.sonneborn_berger) for r in rows(run(swiss(3, 3))).values()]
    assert figures == [(3, 2 + 1 + 1.5, 2 + 1 + 1.5), (2, 3 + 1 + 1.5, 1 + 1.5), (1, 3 + 2 + 1, 1)]


def test_a_rival_who_withdrew_counts_as_having_drawn_the_rounds_that_it_missed():
    # 1 beats 3, who leaves, and then 2, who beat 4.
    assert rows(run(replace(swiss(4, 2), withdrawn={3: 2})))[1].buchholz == 0.5 + 1
