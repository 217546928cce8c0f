"""The planner and the standings, on simulated games between bots of known strength."""

from collections import Counter

import numpy as np
import pytest

from engine.league.planner import LEAST_GAMES, MOST_GAMES_BY_ELO, Goal, Planner
from engine.league.standings import MatchSummary, SeatSummary, Standings
from engine.rating.tally import tally_match
from engine.scheduling.costs import FEWEST_DEALS, Pace

from .simulation import play, won_or_lost

ELOS = [0, 40, -150, 100, -300, -60]
BEST = 3


@pytest.fixture
def rng():
    return np.random.default_rng(1)


def games_by_bot(standings):
    return [each.games for each in standings.totals]


def with_room_for_a_newcomer(rng, games):
    """The standings of a finished league of ELOS, and of one more bot that has yet to play."""
    _, _, matches = play(ELOS, rng, games=games)
    standings = Standings(len(ELOS) + 1, 2)
    for bots, deals in matches:
        tally = won_or_lost(np.take(ELOS, bots), deals, rng)
        standings.add(bots, MatchSummary(tally, [SeatSummary()] * 2))
    standings.refit()
    return standings


@pytest.mark.parametrize("seats", [2, 3, 4, 6])
def test_it_plays_until_it_has_found_the_best_and_then_no_more(rng, seats):
    standings, planner, _ = play(ELOS, rng, seats=seats, cores=4)
    assert (standings.lines()[0].bot, planner.is_sure()) == (BEST, True)
    assert min(games_by_bot(standings)) >= LEAST_GAMES
    assert play(ELOS, rng, seats=seats, standings=standings)[2] == []


def test_most_games_go_to_the_bots_that_may_be_the_best(rng):
    standings, _, _ = play([0, -5, *[-200] * 8], rng, games=4000)
    games = games_by_bot(standings)
    assert min(games[:2]) > 5 * max(games[2:])


@pytest.mark.parametrize(("bots", "seats", "games"), [(6, 2, 501), (2, 5, 300), (6, 6, 6)])
def test_a_number_of_games_is_played_in_whole_deals_and_only_once(rng, bots, seats, games):
    standings, _, _ = play(ELOS[:bots], rng, seats=seats, cores=3, games=games)
    assert standings.games == games - games % seats
    assert play(ELOS[:bots], rng, seats=seats, standings=standings, games=games)[2] == []


def test_the_first_games_link_every_bot(rng):
    standings, _, _ = play(rng.normal(0, 100, 30), rng, cores=8, games=2 * 29)
    assert len(standings.rated) == 30


def test_bots_that_no_games_link_to_the_rest_have_no_place():
    standings = Standings(5, 2)
    for bots, deals in ([0, 1], 2), ([2, 3], 3):
        tally = tally_match([[[1, 2], [1, 2]]] * deals)
        standings.add(bots, MatchSummary(tally, [SeatSummary()] * 2))
    standings.refit()
    assert [line.bot for line in standings.lines() if line.place] == [2, 3]
    assert standings.leads([0, 3]).leader == 3


@pytest.mark.parametrize("elo", [-200, 100])
def test_a_newcomer_adds_its_share_of_the_games_and_plays_in_all_of_them(rng, elo):
    standings = with_room_for_a_newcomer(rng, 1400)
    _, _, matches = play([*ELOS, elo], rng, standings=standings, games=1400)
    assert standings.games == 1400 + 1400 // 7
    assert all(len(ELOS) in match.bots for match in matches)


def test_a_newcomer_that_was_stopped_still_gets_its_share(rng):
    standings = with_room_for_a_newcomer(rng, 1400)
    standings.add([0, 6], MatchSummary(won_or_lost([0, 0], 2, rng), [SeatSummary()] * 2))
    standings.refit()
    play([*ELOS, 0], rng, standings=standings, games=1400)
    assert standings.totals[6].games == 200
    assert play([*ELOS, 0], rng, standings=standings, games=1400)[2] == []


def test_a_stronger_bot_that_is_no_candidate_gets_few_games(rng):
    standings, planner, _ = play([500, 0, 30], rng, candidates=[1, 2], games=6000)
    assert (standings.leads([1, 2]).leader, planner.is_sure()) == (2, True)
    assert games_by_bot(standings)[0] < min(games_by_bot(standings)[1:])


def test_an_even_league_plays_until_a_ladder_would_rank_every_bot(rng):
    standings, _, _ = play(ELOS, rng, evenly=True)
    assert not any(line.rating.provisional for line in standings.lines())


def test_bots_that_beat_each_other_in_a_circle_do_not_play_for_ever(rng):
    def in_a_circle(bots, deals, rng):
        return won_or_lost([400 if (bots[0] - bots[1]) % 3 == 1 else -400, 0], deals, rng)

    standings, _, _ = play([0, 1, 2], rng, tally=in_a_circle, tolerance=30)
    assert standings.games < 3 * MOST_GAMES_BY_ELO / 30**2


def test_slow_bots_get_short_matches_so_that_stopping_loses_little(rng):
    standings = Standings(2, 2)
    slow = [SeatSummary(Pace(start=0.1, game=5))] * 2
    standings.add([0, 1], MatchSummary(tally_match([[[1, 2], [2, 1]]] * 200), slow))
    planner = Planner(standings, Goal([0, 1], games=10_000), 25, rng)
    assert planner.next_table().deals == FEWEST_DEALS


def test_a_match_counts_between_those_of_its_bots_that_are_in_the_league():
    standings = Standings(2, 3)
    match = MatchSummary(tally_match([[[3, 1, 2]] * 3] * 2), [SeatSummary()] * 3)
    standings.add([0, None, 1], match)
    standings.add([0, None, 0], match)
    standings.refit()
    assert [(line.bot, line.totals.score) for line in standings.lines()] == [(1, 1), (0, 0)]
    assert (standings.games, standings.other_deals) == (6, Counter())
