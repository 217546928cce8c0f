"""Matches sized by their cost, and the turns that players and spaces take."""

import time
from collections import Counter

import pytest

from tests.support.cast import GAME, active_version, finish_by_chance, program, thinker
from tests.support.hosts import a_host
from tests.support.spaces import make_space
from tests.tournaments.ladders.driving import board, seated, tend
from tournaments.challenges.challenging import challenge
from tournaments.challenges.tasks import play_challenge
from tournaments.jobs import shares
from tournaments.jobs.leases import claim
from tournaments.jobs.messages import queue_length, sweep
from tournaments.jobs.queues import Queue
from tournaments.ladders.models import Ladder
from tournaments.ladders.roster import update_rosters
from tournaments.ladders.scheduling import top_up
from tournaments.matches.models import Match
from tournaments.players.accounts import house_player
from tournaments.spaces.current import current_space, everywhere, within
from tournaments.submissions.tasks import check_submission
from tournaments.submissions.uploads import submit


@pytest.fixture
def main(db):
    return Ladder.objects.create(slug=GAME, game=GAME)


def released():
    with everywhere():
        return list(Match.with_held.released().order_by("pk"))


def turns(count, rng):
    """Be one worker, whose matches take as long as was expected. Gives the matches."""
    played = []
    for _ in range(count):
        top_up(rng)
        [match] = released()
        with within(match.space_id):
            shares.charge(match.payer, match.expected_seconds)
            Match.with_held.filter(pk=match.pk).cancel()
        played.append(match)
    return played


def a_long_tournament(versions, terms):
    fields = {"queue": Queue.TOURNAMENTS, "expected_seconds": 75, "released_at": None}
    for _ in range(12):
        Match.objects.schedule(terms, [version.pk for version in versions], **fields)


def test_a_check_gives_a_pace_and_is_charged_as_is_a_challenge(owner, rival):
    version = submit(owner, GAME, "bot", program())
    check_submission(version.submissions.get().pk)
    version.refresh_from_db()
    assert version.timing["moves"] > 10
    assert (for_the_check := shares.used_by_players()[owner.pk]) > 0
    match = challenge(owner, version, active_version(rival, code="raise SystemExit"))
    play_challenge(match.pk)
    match.refresh_from_db()
    assert list(shares.used_by_players()) == [owner.pk]
    assert shares.used_by_players()[owner.pk] > 0.5 * (for_the_check + match.seconds)


def test_time_fades_at_one_rate_across_periods_and_is_kept_by_space(owner, monkeypatch):
    now = 6 * 3600 * 1000 - 1800  # half an hour before a period ends
    monkeypatch.setattr(time, "time", lambda: now)
    shares.charge(owner.pk, 80)
    now += 3600
    shares.charge(owner.pk, 1)
    assert shares.used_by_players() == {owner.pk: pytest.approx(21)}
    assert shares.used_by_spaces() == {current_space().pk: pytest.approx(1, abs=0.001)}
    with within(make_space("course")):
        assert shares.used_by_players() == {}


def test_slow_bots_get_short_matches_one_for_each_free_worker(main, entrants, rng):
    for version in entrants(6):
        thinker(version, 0.75)
    a_host(matches_at_once=2, python=[])
    tend(rng)
    assert [match.deals for match in released()] == [2, 2]
    for match in released():
        claim(Match, match.pk)
    top_up(rng)
    assert len(released()) == 2


def test_a_bot_that_was_quick_only_in_its_check_gets_one_long_match(main, owner, greedy, rng):
    version = active_version(owner)
    tend(rng)
    first, *others = released()
    Match.objects.filter(pk__in=[each.pk for each in others]).cancel()
    finish_by_chance(first, {}, rng, seconds={version.pk: 100})
    top_up(rng)
    assert (first.deals, [match.deals for match in released()]) == (25, [4])


def test_thirty_challenges_neither_stop_the_ladders_nor_delay_a_newcomer(
    main, entrants, owner, rival, rng
):
    own, theirs = thinker(active_version(owner), 0.75), thinker(entrants(1)[0], 0.75)
    a_host(matches_at_once=2, python=[])
    board(main)
    main.ratings.update(imprecise=False, error=10, games=1000)
    for _ in range(30):
        challenge(owner, own, theirs)
    top_up(rng)
    assert [match.queue for match in released()] == [Queue.CHALLENGES, Queue.LADDERS]
    assert released()[1].payer != owner.pk

    newcomer = thinker(active_version(rival), 0.75)
    Match.objects.released().cancel()
    tend(rng)
    assert newcomer in seated(max(released(), key=lambda match: match.payer == rival.pk))
    assert Counter(match.queue for match in released())[Queue.CHALLENGES] <= 1


def test_a_match_gets_no_message_until_its_turn(transactional_db, owner, rng):
    version = thinker(active_version(owner), 0.75)
    for _ in range(3):
        challenge(owner, version, version)
    sweep()
    assert queue_length(Queue.CHALLENGES) == 0
    top_up(rng)
    sweep()
    assert queue_length(Queue.CHALLENGES) == 1


def test_a_spaces_tournament_goes_before_its_own_ladder_but_starves_no_other_space(
    main, entrants, owner, rival, rng
):
    a_long_tournament(entrants(2), main)
    with within(ladders_space := make_space("club")):
        Ladder.objects.create(slug=GAME, game=GAME)
        for player in (owner, rival):
            thinker(active_version(player), 0.75)
    with within(cups_space := make_space("course")):
        a_long_tournament([active_version(owner), active_version(rival)], main)
    update_rosters()
    seconds = Counter()
    for match in turns(30, rng):
        seconds[match.space_id, match.queue] += match.expected_seconds
    assert set(seconds) == {
        (current_space().pk, Queue.TOURNAMENTS),
        (ladders_space.pk, Queue.LADDERS),
        (cups_space.pk, Queue.TOURNAMENTS),
    }
    assert max(seconds.values()) - min(seconds.values()) < 100


def test_a_space_with_only_house_bots_plays_nothing_until_a_player_comes(owner, rng):
    with within(make_space("course")):
        ladder = Ladder.objects.create(slug=GAME, game=GAME)
        for name in ("greedy", "random"):
            active_version(house_player(), name)
        tend(rng)
        assert (released(), ladder.row.get().is_idle) == ([], True)
        active_version(owner)
        tend(rng)
        assert released()


@pytest.mark.parametrize(("every", "is_paused"), [(1, True), (3, False)])
def test_short_matches_pause_a_bot_as_whole_ones_would(main, owner, greedy, rng, every, is_paused):
    """One fault in each match of four games is a quarter of them. In every third it is 8%."""
    version = active_version(owner)
    board(main)
    short, ids = Match(**main.terms() | {"deals": 2}), [version.pk, greedy.pk]
    for number in range(65):
        assert main.ratings.playing().count() == 2
        match = Match.objects.schedule(short, ids, queue=Queue.LADDERS, ladder=main)
        finish_by_chance(match, {}, rng, crashes={version.pk: number % every == 0})
    assert version.ratings.get().paused == is_paused
