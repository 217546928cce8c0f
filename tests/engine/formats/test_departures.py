"""Whoever leaves, and whenever, the others are ranked fairly."""

from random import Random

import pytest
from msgspec.structs import replace

from engine.formats import (
    Format,
    Ranking,
    Result,
    Rules,
    Setup,
    Stage,
    Status,
    Tournament,
    cross_table,
    group_tables,
    plan,
    standings,
    void_seeds,
)
from engine.formats.round_robin import schedule

from .simulation import DOUBLE, SINGLE, by_strength, champions, ranks, rows, run

ROUND_ROBIN = Setup(Format.ROUND_ROBIN)


def leaving(tournament, judge, round, how, seeds):
    """Play up to `round`, in which these seeds leave, and then to the end."""
    begun = run(tournament, judge, rounds=round - 1)
    return run(replace(begun, **{how: dict.fromkeys(seeds, round)}), judge)


def narrowly(table):
    """Seed 2 is the best. The better wins 6 deals of 10, but all 10 against seed 8."""
    first, second = ({2: 0}.get(seed, seed) for seed in table.entrants)
    won = 10 if 8 in table.entrants else 6
    won = won if first < second else 10 - won
    return Result.of([[[1, 2]] * 2] * won + [[[2, 1]] * 2] * (10 - won))


@pytest.mark.parametrize(("rules", "champion"), [(Rules.FIRST, 1), (Rules.SECOND, 2)])
def test_an_easy_match_against_one_who_then_leaves_does_not_win_the_title(rules, champion):
    ended = leaving(Tournament(ROUND_ROBIN, 8, rules=rules), narrowly, 2, "withdrawn", [8])
    assert rows(ended)[2].lost == 0
    assert champions(ended) == [champion]


@pytest.mark.parametrize("how", ["withdrawn", "disqualified"])
@pytest.mark.parametrize("size", range(2, 7))
def test_those_who_stay_in_a_round_robin_or_group_finish_in_order_of_strength(size, how):
    for entrants in range(4, 18):
        chance = Random(f"{size} {how} {entrants}")
        setup = replace(ROUND_ROBIN, table_size=size, repeats=chance.randint(1, 2))
        setup = replace(setup, ranking=chance.choice(list(Ranking)))
        if entrants >= 8 and entrants % 2:
            setup = replace(setup, groups=2, qualifiers=2)
        tournament = Tournament(setup, entrants)
        strength = dict(enumerate(chance.sample(range(entrants), entrants), 1))
        groups = group_tables(tournament).values()
        leavers = [row.seed for group in groups for row in chance.sample(group, 2)]
        smallest = min(map(len, groups))
        round = chance.randint(1, max(1, len(schedule(smallest, size, setup.repeats)) - 1))
        ended = leaving(tournament, by_strength(strength.get), round, how, leavers)

        for table in group_tables(ended).values():
            stayers = [row for row in table if row.seed not in leavers]
            assert stayers == table[: len(stayers)]
            assert [row.rank for row in stayers] == list(range(1, len(stayers) + 1))
            assert stayers == sorted(stayers, key=lambda row: -strength[row.seed])


@pytest.mark.parametrize("size", range(2, 7))
def test_when_one_withdraws_and_how_well_it_played_moves_no_figure_of_the_others(size):
    def others(round, strength):
        judge = by_strength(lambda seed: strength if seed == 3 else seed % 4)
        tournament = Tournament(replace(ROUND_ROBIN, table_size=size), 8)
        table = standings(leaving(tournament, judge, round, "withdrawn", [3]))
        return [row for row in table if row.seed != 3]

    assert others(1, 0) == others(2, -9) == others(2, 9) == others(3, 9)


def test_after_a_departure_from_big_tables_a_score_is_the_mean_of_its_row_in_the_cross_table():
    chance = Random(1)

    def judge(table):
        seats = range(len(table.entrants))
        deals = [[chance.sample(seats, len(seats)) for _ in seats] for _ in range(3)]
        return Result.of(deals)

    tournament = Tournament(replace(ROUND_ROBIN, table_size=4), 10)
    ended = leaving(tournament, judge, 2, "withdrawn", [10])
    for row in standings(ended)[:-1]:
        cells = [cell.score for (seed, _), cell in cross_table(ended).items() if seed == row.seed]
        assert len(cells) == 8
        assert row.score == pytest.approx(sum(cells) / 8)
        assert row.low < row.score < row.high


def test_the_results_of_one_who_has_met_all_the_others_still_count():
    ended = replace(run(Tournament(ROUND_ROBIN, 4)), withdrawn={1: 3})
    assert void_seeds(ended)[Stage.LEAGUE] == set()
    assert (rows(ended)[2].lost, champions(ended)) == (1, [2])


@pytest.mark.parametrize("format", [Format.ROUND_ROBIN, Format.SWISS, Format.GAUNTLET])
def test_a_leader_who_leaves_in_the_last_round_leaves_the_title_to_the_next(format):
    tournament = Tournament(Setup(format, house_bots=9), 8)
    judge = by_strength(lambda seed: 2 - seed)
    ended = leaving(tournament, judge, plan(run(tournament)).round, "withdrawn", [1])
    assert (len(champions(ended)), ranks(ended)[1]) == (1, 8)


@pytest.mark.parametrize(
    ("setup", "expected"),
    [
        (SINGLE, [2, 2, 3, 3]),
        (replace(SINGLE, third_place=True), [2, 2, 3, 4]),
        (DOUBLE, [2, 2, 3, 4]),
        (replace(ROUND_ROBIN, qualifiers=2), [2, 2, 3, 4]),
    ],
)
def test_nobody_is_first_if_both_finalists_withdraw(setup, expected):
    tournament = Tournament(setup, 4)
    judge = by_strength(lambda seed: -seed)
    ended = leaving(tournament, judge, plan(run(tournament)).round, "withdrawn", [1, 2])
    assert ranks(ended) == dict(enumerate(expected, 1))
    assert champions(ended) == []


def test_the_winner_of_a_final_keeps_the_title_if_it_withdraws_afterwards():
    ended = run(Tournament(replace(SINGLE, third_place=True), 4))
    winner = rows(replace(ended, withdrawn={1: 2}))[1]
    assert (winner.rank, winner.status) == (1, Status.CHAMPION)
