import pytest

from engine.referee import Limits
from engine.scheduling.costs import INSTANT, Pace, Timing, blended, deals_for, match_seconds
from tests.engine.referee.cast import AMPLE, bot, play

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


def test_a_match_tells_a_bots_start_from_its_thinking():
    match = play(bot("spin(2)", setup="spin(300)"))
    timing = Timing.of(match.bots[0], match.games, 2, AMPLE)
    assert timing.start > 0.3
    assert timing.move >= 0.002
    thinking = timing.move * (match.games * timing.moves - 2)
    assert 2 * timing.start + thinking == pytest.approx(match.bots[0].seconds)


@pytest.mark.parametrize(
    ("move", "move_ms", "game_seconds"),
    [(0.005, 200, 0.25), (0.005, 2, 0.1), (0.018, 200, 9), (0.018, 2, 0.09)],
)
def test_only_a_bot_that_uses_its_clock_is_slower_on_a_longer_one(move, move_ms, game_seconds):
    timing = Timing(start=0.02, move=move, allowed=0.02, moves=50, table_size=2)
    pace = timing.pace(Limits(move_ms=move_ms, reserve_ms=0))
    assert pace.game == pytest.approx(game_seconds, rel=0.02)
