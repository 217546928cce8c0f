import pytest

from engine.scheduling.costs import INSTANT, Pace, blended, deals_for, match_seconds

THINKER = Pace(start=0.03, game=0.75)


def test_instant_bots_play_whole_matches_even_the_first():
    assert deals_for([INSTANT] * 4, 25) == deals_for([INSTANT] * 4, 25, is_first=True) == 25


def test_thinking_bots_play_short_matches_and_a_shorter_first_one():
    deals = deals_for([THINKER] * 2, 25)
    assert match_seconds([THINKER] * 2, deals) == pytest.approx(15, rel=0.1)
    assert deals_for([THINKER] * 2, 25, is_first=True) < deals


def test_the_slowest_bots_still_play_two_deals_unless_the_ladder_has_one():
    slowest = [Pace(0.03, 500)] * 2
    assert (deals_for(slowest, 25), deals_for(slowest, 1)) == (2, 1)


def test_a_bot_that_is_slow_to_start_does_not_spend_its_matches_starting():
    seats = [Pace(start=8, game=0.75), THINKER]
    assert match_seconds(seats, 0) < match_seconds(seats, deals_for(seats, 25)) / 4


def test_a_pace_is_the_mean_of_the_first_games_and_later_follows_a_change():
    assert blended(1, known_games=10, seconds=20, games=10) == 1.5
    pace = 1
    for _ in range(10):
        pace = blended(pace, known_games=10_000, seconds=20, games=10)
    assert pace == pytest.approx(2, rel=0.05)
