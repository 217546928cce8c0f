from random import Random

import pytest
from msgspec.structs import replace

from engine.formats import (
    Format,
    Ranking,
    Result,
    Setup,
    Status,
    Tournament,
    cross_table,
    group_tables,
)

from .simulation import always, always_tied, by_strength, champions, ranks, rows, run

BY_SCORE = Setup(Format.ROUND_ROBIN)
BY_POINTS = replace(BY_SCORE, ranking=Ranking.POINTS)


def wins_of_ten(wins):
    """A judge from the deals that the better seed of each pair wins."""

    def judge(table):
        won = wins[tuple(sorted(table.entrants))]
        won = won if table.entrants[0] < table.entrants[1] else 10 - won
        return Result.of([[[1, 2]] * 2] * won + [[[2, 1]] * 2] * (10 - won))

    return judge


def test_narrow_wins_lead_on_points_and_wide_wins_on_score():
    judge = wins_of_ten({(1, 2): 6, (1, 3): 6, (2, 3): 10})
    assert champions(run(Tournament(BY_POINTS, 3), judge)) == [1]
    assert champions(run(Tournament(BY_SCORE, 3), judge)) == [2]


def test_sonneborn_berger_favours_wins_over_strong_rivals_before_game_score():
    wins = {(1, 2): 4, (1, 3): 10, (1, 4): 10, (2, 3): 6, (2, 4): 4, (3, 4): 6}
    table = rows(run(Tournament(BY_POINTS, 4), wins_of_ten(wins))).values()
    figures = [(row.seed, row.points, row.sonneborn_berger) for row in table]
    assert figures == [(2, 2, 3), (1, 2, 2), (4, 1, 2), (3, 1, 1)]


def test_points_at_a_bigger_table_are_the_share_of_rivals_finishing_below():
    ended = run(Tournament(replace(BY_POINTS, table_size=5), 5), lambda _: always(1, 2, 2, 4, 5))
    assert [row.points for row in rows(ended).values()] == [1, 0.625, 0.625, 0.25, 0]
    assert ranks(ended) == {1: 1, 2: 2, 3: 2, 4: 4, 5: 5}


def test_entrants_level_on_everything_share_the_title():
    ended = run(Tournament(BY_SCORE, 3), always_tied)
    assert champions(ended) == [1, 2, 3]
    assert rows(ended)[1].drawn == 2


def test_before_the_start_all_are_level_with_no_score():
    table = rows(Tournament(BY_SCORE, 3)).values()
    assert {(row.rank, row.score, row.status) for row in table} == {(1, None, Status.PLAYING)}


@pytest.mark.parametrize("deals", [1, 10])
def test_the_interval_holds_the_true_score_95_times_in_100(deals):
    chance = Random(1)

    def judge(table):
        # Both legs share a deal's luck, which halves the number of independent games.
        return Result.of([[[1, 2] if chance.random() < 0.6 else [2, 1]] * 2 for _ in range(deals)])

    setup = Setup(Format.GAUNTLET, house_bots=2, repeats=10 if deals == 1 else 2)
    table = rows(run(Tournament(setup, 400), judge)).values()
    assert 0.92 < sum(row.low <= 0.6 <= row.high for row in table) / 400 < 0.98


def test_winning_every_deal_of_a_short_match_proves_little():
    winner = rows(run(Tournament(BY_SCORE, 2)))[1]
    assert (winner.score, winner.high) == pytest.approx((1, 1))
    assert winner.low < 0.5


def test_groups_are_dealt_to_and_fro_and_ranked_apart():
    begun = run(Tournament(replace(BY_SCORE, groups=2, qualifiers=2), 6), rounds=3)
    tables = {name: [(r.rank, r.seed) for r in t] for name, t in group_tables(begun).items()}
    assert tables == {"A": [(1, 1), (2, 4), (3, 5)], "B": [(1, 2), (2, 3), (3, 6)]}
    assert [seed for seed, row in rows(begun).items() if row.status == Status.PLAYING] == [1, 2]


def test_the_cross_table_gives_each_pairs_share_of_games_and_their_matches():
    ended = run(Tournament(replace(BY_SCORE, repeats=2), 2), wins_of_ten({(1, 2): 7}))
    cells = cross_table(ended)
    assert {pair: cell.score for pair, cell in cells.items()} == {(1, 2): 0.7, (2, 1): 0.3}
    assert cells[1, 2].tables == tuple(table.key for table in ended.tables)


def test_a_gauntlets_cross_table_has_a_column_for_each_house_bot():
    gauntlet = Tournament(Setup(Format.GAUNTLET, 3, house_bots=2), 2)
    cells = cross_table(run(gauntlet, by_strength({1: 1, 2: 0}.get)))
    scores = {pair: cell.score for pair, cell in cells.items()}
    assert scores == {(1, 0): 1, (1, 1): 1, (2, 0): 0.5, (2, 1): 0.5}
