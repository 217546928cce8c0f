"""A version that has passed, on hosts whose toolchain has changed since."""

from random import Random

import pytest

from engine.proof import verify_tournament
from tests.support.cast import GAME, active_version, ladder_match
from tests.support.hosts import a_host
from tests.support.languages import define_toy, toy
from tests.tournaments.brackets.playing import advance_all, download, waiting
from tournaments.brackets.running.starting import start
from tournaments.brackets.setup.setting_up import create_from_values
from tournaments.brackets.tasks import play_tournament_match
from tournaments.jobs.routing import WorkingHosts, needs_of, own_lane
from tournaments.ladders.lifecycle import close_ladder
from tournaments.ladders.models import Ladder
from tournaments.ladders.scheduling import top_up
from tournaments.ladders.tasks import play_ladder_match
from tournaments.matches.models import Match
from tournaments.operations.backlog import troubles
from tournaments.submissions import building
from tournaments.submissions.checks import record_verdict
from tournaments.submissions.models import Source
from tournaments.submissions.uploads import submit

from .test_checks import checked

# What each kind of compiler refuses
OLD, STRICTER, BROKEN = "broken", "archaic", "."


@pytest.fixture(autouse=True)
def host(db, tmp_path, monkeypatch):
    """`host(compiler)` adds a host, and gives a function that makes this worker one of its."""
    define_toy(tmp_path, monkeypatch)

    def add(compiler):
        row = a_host(python=[], toy=[])

        def become():
            monkeypatch.setattr("tournaments.jobs.hosts.THIS_HOST", row.key)
            define_toy(tmp_path, monkeypatch, refuses=compiler)
            return row

        return become

    return add


@pytest.fixture
def archaic(owner):
    version = submit(owner, GAME, "bot", toy("archaic"))
    record_verdict(version, reason="", log="")
    version.submissions.update(status="done")
    version.refresh_from_db()
    return version


@pytest.fixture
def ladder(db):
    return Ladder.objects.create(slug=GAME, game=GAME, deals=1)


@pytest.fixture
def cup(archaic, rival, staff):
    names = [str(archaic.bot), str(active_version(rival).bot)]
    start(cup := create_from_values({"name": "Cup", "game": GAME, "deals": 1}, names, staff), staff)
    advance_all()
    return cup


def played(match):
    play_ladder_match(match.pk)
    match.refresh_from_db()
    return match.status, match.attempts


def status_of(version):
    version.refresh_from_db()
    return version.status


def lanes_of(match):
    return WorkingHosts().lanes(match.queue, needs_of(Match.objects.filter(pk=match.pk))[match.pk])


def test_it_leaves_the_ladder_unrated_to_the_version_before_and_its_author_is_told(
    owner, rival, ladder, host, client_of, request
):
    earlier, rivals = active_version(owner), active_version(rival)
    archaic = request.getfixturevalue("archaic")
    match, queued = ladder_match(ladder, archaic, rivals), ladder_match(ladder, archaic, rivals)
    host(STRICTER)()
    assert (played(match)[0], played(queued)[0]) == ("cancelled", "cancelled")
    assert {rating.version for rating in ladder.ratings.active()} == {earlier, rivals}
    assert not ladder.rated.exists()

    author = client_of(owner)
    assert "Version 2 no longer builds" in author.get(archaic.bot.get_absolute_url()).text
    page = author.get(archaic.get_absolute_url()).text
    for words in ("no longer builds with Toy 1.0", "# archaic", "Version 1 plays on"):
        assert words in page
    active_version(owner)
    assert "no longer builds" not in author.get(archaic.bot.get_absolute_url()).text


def test_a_ladders_final_goes_on_without_it(archaic, rival, ladder, host):
    rivals = active_version(rival)
    close_ladder(ladder)
    host(STRICTER)()
    played(ladder_match(ladder, archaic, rivals))
    assert [rating.version for rating in ladder.ratings.active()] == [rivals]


def test_it_forfeits_in_a_tournament_which_says_so_and_ends(archaic, cup, host, client):
    host(STRICTER)()
    [match] = waiting(cup)
    play_tournament_match(match.pk)
    advance_all()
    answer = client.get("/api/v1/tournaments/cup").json()
    assert (answer["status"], answer["standings"][0]["bot"]) == ("finished", "rival/bot")
    assert "owner/bot v1 no longer builds" in client.get(cup.get_absolute_url()).text
    assert "no longer builds" in match.seats.get(version=archaic).log.text
    assert verify_tournament(download(client, cup)).bad == []


def test_a_tournament_that_waits_for_a_working_compiler_calls_for_staff(
    cup, staff, host, client_of
):
    host(BROKEN)()
    play_tournament_match(waiting(cup)[0].pk)
    organiser = client_of(staff)
    assert "Needs you" in organiser.get("/tournaments/").text
    assert "a toy compiler that works" in organiser.get("/tournaments/cup/manage/").text


@pytest.mark.parametrize("compiler", [STRICTER, BROKEN])
def test_a_host_that_cannot_build_it_leaves_it_to_one_that_can(
    archaic, rival, ladder, host, compiler
):
    match = ladder_match(ladder, archaic, active_version(rival))
    unable, able = host(compiler), host(OLD)
    unable()
    assert played(match) == ("waiting", 0)
    assert lanes_of(match) == [own_lane(match.queue, able().key)]
    assert (played(match), status_of(archaic)) == (("done", 1), "active")


def test_a_broken_host_does_not_hold_up_the_verdict_which_staff_can_have_checked_again(
    archaic, rival, staff, ladder, host, client_of
):
    match = ladder_match(ladder, archaic, active_version(rival))
    stricter, broken = host(STRICTER), host(BROKEN)
    for become in (stricter, broken, stricter):
        assert status_of(archaic) == "active"
        assert {own_lane(match.queue, become().key), match.queue} & set(lanes_of(match))
        played(match)
    assert status_of(archaic) == "rejected"

    host(OLD)()
    action = {"action": "check_again", "_selected_action": archaic.pk}
    client_of(staff).post("/admin/submissions/version/", action)
    assert (checked(archaic).status, archaic.submissions.count()) == ("active", 1)


def test_while_the_only_host_is_broken_the_ladder_plays_the_rest_and_staff_are_shown(
    archaic, rival, staff, ladder, host, tmp_path, monkeypatch
):
    active_version(staff)
    match = ladder_match(ladder, archaic, active_version(rival))
    host(BROKEN)()
    assert (played(match), status_of(archaic)) == (("waiting", 0), "active")
    top_up(Random(1))
    others = Match.objects.exclude(pk=match.pk)
    assert others.exists()
    assert not others.filter(seats__version=archaic).exists()
    [trouble] = troubles(WorkingHosts())
    assert "a toy compiler that works" in trouble.reason

    define_toy(tmp_path, monkeypatch)
    monkeypatch.setattr("tournaments.jobs.routing.time", lambda: building.time() + 301)
    assert lanes_of(match) == [match.queue]
    assert played(match) == ("done", 1)
    assert Source.objects.get(pk=archaic.source_id).build_failures is None


def test_a_broken_host_rejects_no_upload(owner, host, client_of):
    broken, sound = host(BROKEN), host(OLD)
    broken()
    version = checked(submit(owner, GAME, "bot", toy()))
    assert version.submissions.values_list("status", "attempts").get() == ("waiting", 0)
    assert "out of order" in client_of(owner).get(version.get_absolute_url()).text
    sound()
    assert checked(version).status == "active"
