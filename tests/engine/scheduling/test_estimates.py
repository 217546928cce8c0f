import pytest

from engine.scheduling.costs import Pace
from engine.scheduling.durations import in_words
from engine.scheduling.estimates import (
    Challenger,
    Round,
    challenge_seconds,
    final_seconds,
    tournament_seconds,
)
from engine.scheduling.forecast import Forecast
from engine.scheduling.needs import Board, Standing

THINKER = Pace(start=0, game=1)


def standing(version, elo=1500, error=350, games=0, **changes):
    plain = Standing(version, version, elo, error, games, games < 1000, 0, THINKER)
    return plain._replace(**changes)


def board_of(*standings, ladder=1, **terms):
    """With a house bot, which asks for no games."""
    house = standing(0, 1600, games=50_000, error=1.55, owner=None)
    return Board(ladder, [*standings, house], 2, 25, **terms)


def wait_of(version, *others, used=None, **terms):
    return Forecast([board_of(version, *others, **terms)], used or {}, 1).waits[1, version.id]


def restored(version, games=4000):
    return standing(version, error=2, games=30_000, games_to_confirm=games)


def test_the_wait_for_a_rank_shrinks_with_the_error_but_never_to_nothing():
    steps = [(350, 0), (40, 80), (20, 320), (5, 900)]
    waits = [wait_of(standing(1, error=error, games=games)) for error, games in steps]
    assert waits[0] > waits[1] > waits[2] > waits[3] > 10


def test_a_restored_version_waits_for_its_fresh_games():
    assert wait_of(restored(1)) == pytest.approx(8000, rel=0.01)


def test_an_upload_is_expected_to_need_the_games_of_its_predecessors_place():
    crowd = [standing(version, 1400 + 10 * version, 6, 1200) for version in range(2, 22)]
    amid, alone = (wait_of(standing(1, previous_elo=elo), *crowd) for elo in (1500, 1900))
    assert amid > 2.5 * alone
    found_amid = wait_of(standing(1, 1500, 20, 110, previous_elo=1900), *crowd)
    assert found_amid > 2 * alone


def test_quick_rivals_shorten_a_wait_unless_they_are_far_off():
    def wait(elo, seconds):
        slow = [standing(version, 1500, 1, 90_000) for version in range(2, 9)]
        others = [standing(version, elo, 1, 90_000, pace=Pace(0, seconds)) for version in (9, 10)]
        return wait_of(restored(1), *slow, *others)

    assert wait(1500, seconds=0.01) < 0.8 * wait(1500, seconds=1)
    assert wait(500, seconds=0.01) > 0.98 * wait(500, seconds=1)


def test_a_player_who_has_had_much_waits_for_a_newcomer():
    own, newcomer = standing(1), standing(2)
    assert wait_of(own, newcomer, used={1: 9999}) > 1.3 * wait_of(own, newcomer, used={2: 9999})


def test_a_player_who_has_had_most_of_the_time_shares_it_with_those_who_refine():
    unsure = [standing(version, games=1200, error=10) for version in range(2, 12)]
    assert wait_of(restored(1), *unsure) == pytest.approx(2 * 8000, rel=0.15)


def test_a_rank_on_another_ladder_waits_for_the_main_one():
    boards = [board_of(restored(1, 100)), board_of(restored(1, 50), ladder=2, is_main=False)]
    waits = Forecast(boards, {}, workers=2).waits
    assert waits == pytest.approx({(1, 1): 103, (2, 1): 153}, rel=0.02)


def test_recent_uploads_lengthen_a_long_wait_but_not_a_short_one():
    def ratio(games):
        version = restored(1, games)
        return wait_of(version, upload_ages=[300, 900, 1500]) / wait_of(version)

    assert ratio(games=50) == 1
    assert 1.15 < ratio(games=2000) < 2


def test_a_crowd_is_forecast_as_a_class_with_as_many_for_each_worker():
    def waits(count):
        versions = [restored(version, 100 * (1 + version % 4)) for version in range(1, count + 1)]
        found = Forecast([board_of(*versions)], {}, workers=count / 20).waits
        assert len(found) == count
        return [found[1, version] for version in range(1, 5)]

    assert waits(1000) == pytest.approx(waits(40), rel=0.15)


@pytest.mark.parametrize(
    ("workers", "others_wait", "seconds"), [(2, False, 300), (8, False, 75), (2, True, 525)]
)
def test_the_last_of_four_challenges(workers, others_wait, seconds):
    boards = [board_of(restored(1), restored(2))] * others_wait
    forecast = Forecast(boards, {1: 500, 2: 500}, workers)
    assert challenge_seconds(Challenger([75] * 4), forecast, workers, free_in=0) == seconds


def test_a_challenge_waits_for_its_players_rest_and_for_those_who_have_had_less():
    forecast = Forecast([board_of(restored(1), restored(2))], {}, workers=2)

    def seconds(**own):
        return challenge_seconds(Challenger([75], **own), forecast, workers=2, free_in=5)

    assert [seconds(), seconds(rests_for=40), seconds(running=[(60, 20)])] == [80, 115, 155]
    assert 500 < seconds(used=1000) < 700


def test_more_workers_do_not_speed_a_round_past_its_longest_match():
    rounds = [Round.of([10, 10, 40]), Round.of([]), Round.of([10])]
    assert [tournament_seconds(rounds, workers) for workers in (1, 100)] == [70, 50]


def test_a_final_between_bots_far_apart_ends_before_its_games_are_used():
    def seconds(gap):
        field = [standing(version, gap * version, 10, 1200) for version in range(4)]
        return final_seconds(Board(1, field, 2, 25), 8000, workers=1, has_begun=False)

    assert seconds(gap=1) == pytest.approx(16_000, rel=0.01)
    assert seconds(gap=200) < 5000


def test_a_final_takes_longer_if_its_slow_bots_are_the_close_ones():
    def seconds(slow):
        field = [standing(version, elo, 10, 1200) for version, elo in enumerate([0, 1, 300, 600])]
        field = [each._replace(pace=Pace(0, 9)) if each.id in slow else each for each in field]
        return final_seconds(Board(1, field, 2, 25), 8000, workers=1, has_begun=False)

    assert seconds(slow={0, 1}) > 1.5 * seconds(slow={2, 3})


def test_durations_are_rounded_as_an_estimate_deserves():
    words = [in_words(seconds) for seconds in (0, 43, 100, 2220, 5400, 400_000)]
    assert words == ["2 seconds", "45 seconds", "2 minutes", "35 minutes", "2 hours", "5 days"]
