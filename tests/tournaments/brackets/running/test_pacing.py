"""How long a tournament is said to take, before its start and as it goes."""

import pytest

from tests.support.cast import GAME, active_version, thinker
from tests.support.hosts import a_host
from tests.tournaments.brackets.playing import advance_all, finish, run, waiting
from tests.tournaments.ladders.driving import words
from tournaments.brackets.running.starting import start
from tournaments.ladders.models import Ladder
from tournaments.ladders.roster import update_rosters
from tournaments.matches.models import Match
from tournaments.players.accounts import house_player
from tournaments.submissions.models import Version

MATCH = 3  # seconds, for one deal between two thinkers


def all_think():
    for version in Version.objects.all():
        thinker(version, 0.75)


@pytest.fixture
def likely(client_of, staff):
    client = client_of(staff)
    return lambda: client.get("/api/v1/tournaments/cup/forecast").json()["likely_seconds"]


def test_the_preview_goes_by_the_entrants_checks_then_their_ladder_and_by_the_workers(
    set_up, likely
):
    set_up(8, format="round-robin", deals=25)
    all_think()
    assert likely() == pytest.approx(28 * 25 * MATCH, rel=0.05)
    ladder = Ladder.objects.create(slug=GAME, game=GAME)
    update_rosters()
    ladder.ratings.update(pace=1.5)
    assert likely() == pytest.approx(28 * 25 * 2 * MATCH, rel=0.05)
    a_host(matches_at_once=64, python=[])
    assert likely() == pytest.approx(7 * 25 * 2 * MATCH, rel=0.05)  # each round waits for the last


def test_a_gauntlets_house_bots_take_their_own_time(set_up, likely):
    active_version(house_player(), "greedy")
    set_up(4, format="gauntlet", house_bots=["greedy"], deals=25)
    all_think()
    Version.objects.filter(bot__name="greedy").update(timing=None)
    assert likely() == pytest.approx(4 * 25 * MATCH / 2, rel=0.05)


def test_a_running_tournament_counts_down_and_learns_from_its_own_matches(
    set_up, staff, shown, client
):
    tournament = set_up(4, format="round-robin")
    all_think()
    assert shown()["seconds_left"] is None
    start(tournament, staff)
    advance_all()
    assert shown()["seconds_left"] == pytest.approx(6 * MATCH, rel=0.1)
    assert "About 19 seconds to go" in words(client.get(tournament.get_absolute_url()))
    for match in waiting(tournament):
        finish(match)
    Match.objects.done().update(seconds=10 * MATCH)
    advance_all()
    assert shown()["seconds_left"] == pytest.approx(4 * 10 * MATCH, rel=0.1)
    run(tournament)
    assert shown()["seconds_left"] is None


def test_held_results_give_no_estimate(started, post, shown):
    started(4, format="round-robin")
    advance_all()
    assert shown()["seconds_left"]
    post("hold")
    assert shown()["seconds_left"] is None
