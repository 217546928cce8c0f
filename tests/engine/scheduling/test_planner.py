from collections import Counter
from itertools import islice
from random import Random

import pytest

from engine.rating.matchmaking import Candidate
from engine.rating.scale import UNKNOWN_ERROR
from engine.scheduling.planner import Challenge, Field, LadderMatch, plan
from engine.scheduling.shares import HOUSE, next_space

MAIN, OTHER = 1, 2


def ranked(version, game=0.75, **changes):
    """Level with all others, so its order is never sure."""
    return Candidate(version, version, 1500, 12, 24, 800, False, game_seconds=game)._replace(
        **changes
    )


def provisional(version, game=0.75, **changes):
    return ranked(version, game, provisional=True, error=60, games=30)._replace(**changes)


def untried(version, game=0.75):
    return provisional(version, game, error=UNKNOWN_ERROR, games=0)


def ladder(candidates, key=MAIN, seats=2, **options):
    return Field(key, candidates, seats, 25, anchor=None, is_main=key == MAIN, **options)


def planned(fields, count, used=None, challenges=(), **options):
    return list(islice(plan(fields, used or {}, Random(1), challenges, **options), count))


def time_by(key, matches):
    seconds = Counter()
    for match in matches:
        seconds[getattr(match, key)] += match.seconds
    return {each: own / seconds.total() for each, own in seconds.items()}


def challenges_of(payer, count=30):
    return [Challenge(match, payer, 75) for match in range(count)]


def test_a_whole_class_has_its_first_matches_in_two_minutes_of_one_core_main_ladder_first():
    field = [untried(version, 2 if version < 3 else 0.75) for version in range(30)]
    matches = planned([ladder(field, OTHER, seats=4), ladder(field)], 16)
    assert {version for match in matches[:15] for version in match.versions} == set(range(30))
    assert [match.ladder for match in matches] == [MAIN] * 15 + [OTHER]
    assert sum(match.seconds for match in matches[:15]) < 120


def test_the_main_ladder_is_ranked_first_and_then_the_others_go_before_refining():
    waiting = [provisional(version) for version in range(10)]
    other = ladder(waiting, OTHER, seats=4)
    assert time_by("ladder", planned([other, ladder(waiting)], 100))[MAIN] > 0.95
    settled = ladder([ranked(version) for version in range(10)])
    assert time_by("ladder", planned([other, settled], 50))[OTHER] > 0.95


def test_waiting_players_share_time_however_slow_their_bots_or_many():
    field = [provisional(1, 5), provisional(2, 0.2), *(provisional(v, owner=3) for v in (3, 4, 5))]
    shares = time_by("payer", planned([ladder(field)], 150))
    assert shares == pytest.approx({1: 1 / 3, 2: 1 / 3, 3: 1 / 3}, abs=0.03)


def test_a_player_who_always_waits_for_a_rank_leaves_the_others_half():
    field = [provisional(0, 2), *map(ranked, range(1, 7))]
    matches = planned([ladder(field)], 400)
    assert {match.payer for match in matches[:8]} == {0}
    shares = time_by("payer", matches)
    assert shares.pop(0) == pytest.approx(0.5, abs=0.03)
    assert len(shares) == 6
    assert min(shares.values()) > 0.04


def test_a_player_with_no_one_else_waiting_may_use_all_the_time():
    field = [ranked(0, error=2, games=10**5, owner=None), provisional(1)]
    assert [match.payer for match in planned([ladder(field)], 5, used={1: 3600})] == [1] * 5


def test_a_slow_bot_is_seldom_a_rival_when_a_quick_one_tells_as_much():
    field = [provisional(0), ranked(1, 5), *map(ranked, range(2, 5))]
    matches = [match for match in planned([ladder(field)], 60) if match.payer == 0]
    assert sum(1 in match.versions for match in matches) < len(matches) / 10


def test_a_final_gives_slow_and_quick_bots_equal_games_and_keeps_to_its_budget():
    field = [untried(version, 2 if version < 2 else 0.05) for version in range(6)]
    matches = planned([ladder(field, final_games=3000)], 10_000, used={0: 5000})
    games = Counter()
    for match in matches:
        games.update(dict.fromkeys(match.versions, 2 * match.deals))
    assert games.total() == 2 * 3000
    assert min(games.values()) > 0.6 * max(games.values())
    assert {match.payer for match in matches} == {HOUSE}


def test_a_challenge_is_prompt_but_a_newcomers_first_match_goes_before_it():
    field = ladder([untried(0), *map(ranked, range(1, 7))])
    first, second = planned([field], 2, dict.fromkeys(range(7), 100), challenges_of(9))
    assert (first.payer, second) == (0, Challenge(0, 9, 75))


def test_challenges_that_follow_one_another_get_only_their_players_share():
    field = ladder(list(map(ranked, range(6))))
    options = {"challenging": {9: 0}, "workers": 100}
    matches = planned([field], 200, challenges=challenges_of(9), **options)
    assert time_by("payer", matches)[9] == pytest.approx(1 / 7, abs=0.04)


@pytest.mark.parametrize(("workers", "at_once"), [(1, 1), (2, 1), (8, 4)])
def test_one_players_challenges_take_at_most_half_of_the_workers(workers, at_once):
    queued = challenges_of(9)
    assert planned([], 99, challenges=queued, workers=workers) == queued[:at_once]
    assert planned([], 99, challenges=queued, workers=workers, challenging={9: at_once}) == []


def test_the_time_that_challenges_took_puts_their_player_back_on_the_ladders():
    field = ladder(list(map(provisional, range(4))))
    matches = planned([field], 12, challenges=challenges_of(0), challenging={})
    assert any(isinstance(match, Challenge) for match in matches[:5])
    assert sum(isinstance(match, LadderMatch) and match.payer == 0 for match in matches) <= 1


def test_the_space_that_has_had_least_goes_next_unless_nobody_waits_there():
    assert next_space({1: 100, 2: 50}, {1: True, 2: True}) == 2
    assert next_space({1: 100, 2: 50}, {1: True, 2: False}) == 1
    assert next_space({1: 100, 2: 5}, {1: True, 2: False}) == 2
