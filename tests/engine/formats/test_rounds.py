"""Advancing, leaving and correcting."""

import pytest
from msgspec.structs import replace

from engine.formats import Format, Kind, Plan, Setup, Status, Tournament, plan, standings

from .simulation import (
    DOUBLE,
    SINGLE,
    always,
    apply,
    by_strength,
    champions,
    matches,
    ranks,
    rows,
    run,
)

SWISS_THEN_FOUR = Setup(Format.SWISS, rounds=7, qualifiers=4)


def discarded(tournament):
    return [table.entrants for table in plan(tournament).discard]


@pytest.mark.parametrize("format", Format)
def test_a_round_advanced_twice_gives_one_set_of_matches(format):
    ready = run(Tournament(Setup(format, house_bots=2), 6), rounds=1)
    assert plan(ready) == plan(ready)
    assert plan(apply(ready, plan(ready))) == Plan(2, discard=(), new=(), finished=False)


def test_a_gauntlet_gives_all_the_same_house_bots_and_deals():
    ended = run(Tournament(Setup(Format.GAUNTLET, 3, house_bots=2, repeats=2), 3))
    first, *others = (
        [(table.house, table.deal_key) for table in ended.tables if table.entrants == (seed,)]
        for seed in ended.seeds
    )
    assert others == [first, first]
    assert [house for house, _ in first] == [(0, 0), (1, 1), (0, 0), (1, 1)]
    assert len({deals for _, deals in first}) == 4


def test_a_replay_costs_only_the_tables_whose_entrants_change():
    ended = run(Tournament(SINGLE, 8))
    key = ended.tables[0].key
    closer = always(1, 1)
    assert discarded(ended.with_result(key, closer)) == []
    assert discarded(ended.with_result(key, None)) == [(1, 4), (1, 2)]
    reversed_ = ended.with_result(key, always(2, 1))
    assert discarded(reversed_) == [(1, 4), (1, 2)]
    assert [(t.round, t.entrants) for t in plan(reversed_).new] == [(2, (8, 4))]
    assert champions(run(reversed_)) == [2]


def test_a_second_final_is_discarded_when_a_replay_makes_it_needless():
    ended = run(Tournament(DOUBLE, 2), lambda t: always(2, 1) if t.round == 2 else always(1, 2))
    step = plan(ended.with_result(ended.tables[1].key, always(1, 2)))
    assert ([table.name for table in step.discard], step.finished) == (["Second final"], True)


def test_those_whom_a_disqualified_champion_beat_are_put_back_in():
    corrected = replace(run(Tournament(SINGLE, 8)), disqualified={1: 3})
    assert discarded(corrected) == [(1, 4), (1, 2)]
    ended = run(corrected)
    assert matches(ended)[-2:] == [(8, 4), (4, 2)]
    assert (champions(ended), ranks(ended)[1]) == ([2], None)


def test_a_bigger_knockout_table_stands_without_the_disqualified():
    ended = run(Tournament(replace(SINGLE, table_size=4), 4))
    corrected = replace(ended, disqualified={1: 1})
    assert plan(corrected).finished
    assert ranks(corrected) == {2: 1, 3: 2, 4: 3, 1: None}


def test_a_withdrawal_from_a_knockout_gives_the_next_rival_a_walkover():
    ended = run(Tournament(SINGLE, 4, withdrawn={1: 2}))
    assert (ended.tables[-1].kind, ended.tables[-1].absent) == (Kind.WALKOVER, (1,))
    assert ranks(ended) == {2: 1, 1: 2, 3: 3, 4: 3}


def test_a_withdrawal_keeps_a_result_of_the_round_in_progress():
    begun = run(Tournament(SINGLE, 4), rounds=1)
    assert discarded(replace(begun, withdrawn={1: 1})) == []


def test_leaving_a_round_robin_while_ahead_does_not_win_it():
    ended = run(Tournament(Setup(Format.ROUND_ROBIN), 4, withdrawn={1: 2}))
    assert champions(ended) == [2]
    assert (rows(ended)[1].status, rows(ended)[1].score) == (Status.WITHDRAWN, 1 / 3)
    assert (rows(ended)[3].score, rows(ended)[3].points, rows(ended)[3].walkovers) == (0.5, 2, 1)


@pytest.mark.parametrize("size", [2, 4])
def test_how_a_disqualified_entrant_played_makes_no_difference_to_a_round_robin(size):
    def standings_if_three_had(strength):
        judge = by_strength(lambda seed: strength if seed == 3 else seed)
        ended = run(Tournament(Setup(Format.ROUND_ROBIN, size), 7), judge)
        corrected = replace(ended, disqualified={3: plan(ended).round})
        assert not any(table.result for table in plan(corrected).discard)
        return standings(run(corrected))

    assert standings_if_three_had(0) == standings_if_three_had(99)


@pytest.mark.parametrize("how", ["withdrawn", "disqualified"])
def test_the_next_in_line_qualifies_for_one_who_left_during_the_first_stage(how):
    league = run(Tournament(SWISS_THEN_FOUR, 8), rounds=7)
    assert matches(run(replace(league, **{how: {2: 7}})), round=8) == [(1, 5), (3, 4)]


def test_a_disqualification_during_the_knockout_does_not_redraw_it():
    corrected = replace(run(Tournament(SWISS_THEN_FOUR, 8)), disqualified={2: 9})
    assert discarded(corrected) == [(1, 2)]
    assert ranks(run(corrected)) == {1: 1, 3: 2, 4: 3, 5: 4, 6: 5, 7: 6, 8: 7, 2: None}
