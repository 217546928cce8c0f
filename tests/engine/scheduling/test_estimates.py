import pytest

from engine.scheduling.costs import Pace
from engine.scheduling.durations import in_words
from engine.scheduling.estimates import (
    Board,
    Line,
    Ranking,
    Round,
    Standing,
    challenge_seconds,
    final_seconds,
    tournament_seconds,
)

THINKER = Pace(start=0, game=1)


def standing(version, elo=1500, error=350, games=0, **changes):
    plain = Standing(version, version, elo, error, games, games < 1000, 0, THINKER)
    return plain._replace(**changes)


def wait_of(version, *others, used=None):
    board = Board(1, [version, standing(99, games=5000, error=5), *others], 2, 25)
    return Ranking([board], used or {}).waits(workers=1)[1, version.id]


def test_those_who_wait_share_the_time_and_who_has_had_more_starts_later():
    line = Line({1: 10, 2: 100, 3: 100}, used={3: 50})
    assert [line.seconds_until(level) for level in (10, 100, 150)] == [20, 160, 210]


def test_the_wait_for_a_rank_shrinks_with_the_error_but_never_to_nothing():
    steps = [(350, 0), (40, 80), (20, 320), (5, 900)]
    waits = [wait_of(standing(1, error=error, games=games)) for error, games in steps]
    assert waits[0] > waits[1] > waits[2] > waits[3] > 10


def test_a_restored_version_waits_for_its_fresh_games():
    restored = standing(1, error=5, games=5000, games_to_confirm=4000)
    assert wait_of(restored) == pytest.approx(8000, rel=0.01)


def test_a_player_who_has_had_much_waits_for_a_newcomer():
    own, newcomer = standing(1), standing(2)
    assert wait_of(own, newcomer, used={1: 9999}) > 1.9 * wait_of(own, newcomer, used={2: 9999})


@pytest.mark.parametrize(
    ("workers", "must_rest", "seconds"), [(2, False, 300), (8, False, 75), (2, True, 525)]
)
def test_the_last_of_four_challenges(workers, must_rest, seconds):
    options = {"used": 0, "line": Line({}, {}), "free_in": 0}
    assert challenge_seconds([75] * 4, workers=workers, must_rest=must_rest, **options) == seconds


def test_more_workers_do_not_speed_a_round_past_its_longest_match():
    rounds = [Round.of([10, 10, 40]), Round.of([]), Round.of([10])]
    assert [tournament_seconds(rounds, workers) for workers in (1, 100)] == [70, 50]


def test_a_final_between_bots_far_apart_ends_before_its_games_are_used():
    def seconds(gap):
        field = [standing(version, gap * version, 10, 1200) for version in range(4)]
        return final_seconds(Board(1, field, 2, 25), 8000, workers=1, has_begun=False)

    assert seconds(gap=1) == pytest.approx(16_000, rel=0.01)
    assert seconds(gap=200) < 5000


def test_durations_are_rounded_as_an_estimate_deserves():
    words = [in_words(seconds) for seconds in (0, 43, 100, 2220, 5400, 400_000)]
    assert words == ["2 seconds", "45 seconds", "2 minutes", "35 minutes", "2 hours", "5 days"]
