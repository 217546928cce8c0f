from collections import Counter
from itertools import pairwise
from random import Random

import pytest
from msgspec.structs import replace

from engine.formats import (
    Format,
    Kind,
    Origin,
    Setup,
    Side,
    Status,
    Tournament,
    bracket,
    plan,
    preview,
)

from .simulation import (
    DOUBLE,
    SINGLE,
    always,
    always_tied,
    better_seed_wins,
    by_luck,
    champions,
    matches,
    ranks,
    rows,
    run,
)


def drawn(tournament, column, side=Side.MAIN):
    places = [p for p in bracket(tournament) if (p.side, p.column) == (side, column)]
    return [[seat.label for seat in place.seats] for place in sorted(places, key=lambda p: p.row)]


def test_the_best_seeds_meet_last():
    assert matches(run(Tournament(SINGLE, 8))) == [
        *[(1, 8), (4, 5), (2, 7), (3, 6)],
        *[(1, 4), (2, 3)],
        (1, 2),
    ]


def test_byes_go_to_the_top_seeds():
    first = plan(Tournament(SINGLE, 5)).new
    assert sorted(t.entrants for t in first if t.kind == Kind.BYE) == [(1,), (2,), (3,)]
    assert drawn(Tournament(SINGLE, 5), 1) == [
        ["Seed 1", "Winner of match 1"],
        ["Seed 2", "Seed 3"],
    ]


def test_those_who_go_out_in_one_round_share_a_rank():
    assert list(ranks(run(Tournament(SINGLE, 8))).values()) == [1, 2, 3, 3, 5, 5, 5, 5]
    third = replace(SINGLE, third_place=True)
    assert list(ranks(run(Tournament(third, 8))).values()) == [1, 2, 3, 4, 5, 5, 5, 5]
    assert list(ranks(run(Tournament(DOUBLE, 8))).values()) == [1, 2, 3, 4, 5, 5, 7, 7]


def test_those_still_in_share_first_place():
    begun = rows(run(Tournament(SINGLE, 4), rounds=1))
    assert [(row.rank, row.status) for row in begun.values()] == [
        *[(1, Status.PLAYING)] * 2,
        *[(3, Status.ELIMINATED)] * 2,
    ]


def test_a_lasting_tie_goes_to_the_better_seed():
    ended = run(Tournament(SINGLE, 4), always_tied)
    assert ranks(ended) == {1: 1, 2: 2, 3: 3, 4: 3}
    assert (rows(ended)[2].won, rows(ended)[2].lost) == (1, 1)


def test_at_tables_of_four_two_advance_and_are_parted():
    ended = run(Tournament(Setup(Format.SINGLE_ELIMINATION, 4), 16))
    first, second = matches(ended, 1), matches(ended, 2)
    assert sorted(first) == [(1, 8, 9, 16), (2, 7, 10, 15), (3, 6, 11, 14), (4, 5, 12, 13)]
    assert all(len(set(one) & set(other)) == 1 for one in first for other in second)
    assert list(ranks(ended).values())[:6] == [1, 2, 3, 4, 5, 5]


def test_the_match_counts_are_the_classic_ones():
    for entrants in range(2, 34):
        assert preview(SINGLE, entrants).most_matches == entrants - 1
        double = preview(DOUBLE, entrants)
        assert (double.least_matches, double.most_matches) == (2 * entrants - 2, 2 * entrants - 1)


@pytest.mark.parametrize("entrants", [2, 3, 7, 12, 33])
def test_double_elimination_takes_two_losses_to_go_out_and_byes_pass_through(entrants):
    for luck in range(6):
        champion, *others = rows(run(Tournament(DOUBLE, entrants), by_luck(Random(luck)))).values()
        assert champion.lost <= 1
        assert {row.lost for row in others} == {2}


def test_there_is_a_second_final_only_when_the_unbeaten_finalist_loses():
    def upset(table):
        return always(2, 1) if table.name == "Grand final" else better_seed_wins(table)

    assert bracket(Tournament(DOUBLE, 4))[-1].optional
    assert bracket(run(Tournament(DOUBLE, 4)))[-1].name == "Grand final"
    ended = run(Tournament(DOUBLE, 4), upset)
    assert (ended.tables[-1].name, ended.tables[-1].entrants) == ("Second final", (2, 1))
    assert champions(ended) == [1]


def test_the_first_to_drop_from_the_winners_side_meet_no_rematch():
    ended = run(Tournament(DOUBLE, 16), rounds=3)
    assert set(Counter(map(frozenset, matches(ended))).values()) == {1}


@pytest.mark.parametrize(
    "setup", [DOUBLE, *(replace(SINGLE, table_size=size) for size in range(2, 7))]
)
def test_a_bracket_can_be_drawn_without_overlap_and_with_lines_from_left_to_right(setup):
    for entrants in [*range(2, 34), 64]:
        places = {place.key: place for place in bracket(Tournament(setup, entrants))}
        for one, other in pairwise(sorted((p.side, p.column, p.row) for p in places.values())):
            assert one[:2] != other[:2] or other[2] - one[2] >= 1
        for place in places.values():
            for source in (places[s.source] for s in place.seats if s.origin == Origin.PLACE):
                assert source.round < place.round
                assert source.side != place.side or source.column < place.column


def test_group_winners_meet_runners_up_of_other_groups():
    setup = Setup(Format.ROUND_ROBIN, groups=2, qualifiers=4)
    assert drawn(Tournament(setup, 8), 0) == [
        ["1st in group A", "2nd in group B"],
        ["1st in group B", "2nd in group A"],
    ]
    assert list(ranks(run(Tournament(setup, 8))).values()) == [1, 2, 3, 3, 5, 5, 7, 7]


@pytest.mark.parametrize("groups", range(2, 9))
def test_nobody_meets_their_own_group_in_the_first_knockout_round(groups):
    setup = Setup(Format.ROUND_ROBIN, groups=groups, qualifiers=2 * groups)
    for place in bracket(Tournament(setup, 3 * groups)):
        assert len({seat.source for seat in place.seats}) == len(place.seats)
