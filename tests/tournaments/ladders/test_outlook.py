"""Estimates of time, as pages and the API give them."""

import pytest

from tests.support.cast import GAME, active_version, finish_by_chance, thinker
from tests.support.hosts import a_host
from tests.support.spaces import make_space
from tests.tournaments.ladders.driving import board, tend, words, work
from tournaments.challenges.challenging import challenge
from tournaments.jobs.leases import claim
from tournaments.jobs.shares import note_demand
from tournaments.ladders import outlook
from tournaments.ladders.lifecycle import close_ladder, pause_ladder
from tournaments.ladders.models import Ladder, Rating
from tournaments.ladders.scheduling import top_up
from tournaments.matches.models import Match

pytestmark = pytest.mark.sqlite_only

LADDER = f"/api/v1/ladders/{GAME}"


@pytest.fixture
def main(db):
    return Ladder.objects.create(slug=GAME, game=GAME)


def waits(client, address=LADDER):
    return {each["bot"]: each["seconds_to_rank"] for each in client.get(address).json()["entries"]}


def test_the_time_to_a_rank_is_what_it_then_takes_and_is_the_same_everywhere(
    main, owner, greedy, client, rng, monkeypatch
):
    monkeypatch.setattr(outlook, "WEIGHTS", "none")  # as no luck is taken out of made-up results
    version = thinker(active_version(owner), 0.75)
    tend(rng)
    seconds = waits(client)["owner/bot"]
    of_the_bot = client.get(f"/api/v1/bots/{GAME}/owner/bot").json()["ratings"]
    assert [each["seconds_to_rank"] for each in of_the_bot] == [seconds]
    assert waits(client)["house:greedy"] is None
    minutes = f"{seconds / 60:.0f} minutes"
    assert f"rank in about {minutes}" in words(client.get(main.get_absolute_url()))
    assert f"a rank in about {minutes}" in words(client.get(version.bot.get_absolute_url()))

    took = 0
    while not board(main)[version].rank:
        top_up(rng)
        match = Match.objects.under_way().earliest("pk")
        thinking = {version.pk: 0.75 * 2 * match.deals}
        took += finish_by_chance(match, {}, rng, seconds=thinking).seconds
    assert 1 / 1.5 < seconds / took < 1.5
    assert waits(client)["owner/bot"] is None


def test_a_rank_is_sooner_with_more_workers_and_later_with_more_who_wait(
    main, four_seats, entrants, greedy, client, rng
):
    first, slow = entrants(2)
    thinker(first, 0.75), thinker(slow, 2)
    tend(rng)
    own, other = str(first.bot), str(slow.bot)
    at_first = waits(client)
    assert at_first[own] < at_first[other] < waits(client, "/api/v1/ladders/four")[own]
    a_host(matches_at_once=4, python=[])
    assert waits(client)[own] == pytest.approx(at_first[own] / 4, rel=0.05)
    note_demand({make_space("course").pk: True})
    assert waits(client)[own] == pytest.approx(at_first[own] / 2, rel=0.05)


def test_a_wait_goes_by_its_own_field_however_many_newer_versions_other_ladders_have(
    main, four_seats, entrants, greedy, client, rng, monkeypatch
):
    *ranked, new = entrants(5)
    tend(rng)
    Rating.objects.filter(version__in=ranked).update(imprecise=False, games=1000, error=10)
    seconds = waits(client)[str(new.bot)], waits(client, "/api/v1/ladders/four")[str(new.bot)]
    monkeypatch.setattr(outlook, "RANKED_SAMPLE", len(ranked) + 1)
    assert waits(client)[str(new.bot)] == seconds[0]
    assert waits(client, "/api/v1/ladders/four")[str(new.bot)] == seconds[1]


def test_a_paused_ladder_promises_nothing(main, owner, greedy, client, rng):
    active_version(owner)
    tend(rng)
    pause_ladder(main)
    assert set(waits(client).values()) == {None}
    assert "rank in" not in words(client.get(main.get_absolute_url()))


def test_each_queued_challenge_says_when_it_should_end(owner, rival, client, rng):
    own, theirs = thinker(active_version(owner), 0.75), thinker(active_version(rival), 0.75)
    matches = [challenge(owner, own, theirs) for _ in range(3)]

    def seconds_left():
        return [client.get(f"/api/v1/matches/{each.pk}").json()["seconds_left"] for each in matches]

    assert seconds_left() == pytest.approx([75, 150, 225], rel=0.05)
    assert "should end in about 4 minutes" in words(client.get(matches[2].get_absolute_url()))
    top_up(rng)
    claim(Match, matches[0].pk)
    assert seconds_left()[0] <= matches[0].expected_seconds
    Match.objects.filter(pk=matches[0].pk).cancel()
    assert seconds_left() == [None, pytest.approx(75, rel=0.05), pytest.approx(150, rel=0.05)]


def test_a_final_is_forecast_before_closing_and_counts_down(
    main, entrants, greedy, staff, client_of, rng
):
    for version in entrants(3):
        thinker(version, 1)
    tend(rng)
    client, close = client_of(staff), f"/ladders/{GAME}/close/"
    likely = client.get(f"{LADDER}/forecast?games=100").json()["likely_seconds"]
    assert likely == pytest.approx(4 * 100 * 0.75, rel=0.05)
    assert "With 100 games for each bot, the final takes about 5 minutes" in words(
        client.get(close, {"games": 100})
    )
    assert "With 4,000 games" in words(client.get(close))
    assert "takes about" not in words(client.get(close, {"games": "many"}))
    assert "100 to 100,000 games" in client.get(f"{LADDER}/forecast?games=5").json()["detail"]

    def seconds_left():
        return client.get(LADDER).json()["ladder"]["seconds_left"]

    assert seconds_left() is None
    close_ladder(main, 100)
    assert seconds_left() == likely
    assert "About 5 minutes to go" in words(client.get(main.get_absolute_url()))
    work(rng, most=2)
    assert 0 < seconds_left() < likely
    work(rng)
    assert (main.row.get().final_played, seconds_left()) == (200, None)
    assert "is closed" in client.get(f"{LADDER}/forecast").json()["detail"]
