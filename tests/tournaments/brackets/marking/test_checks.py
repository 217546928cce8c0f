"""A pupil's check of their band before the deadline."""

from datetime import timedelta

import pytest
from django.utils import timezone

from engine.banding import LOOKS
from engine.programs import house_program
from tests.support.cast import GAME, active_version, finish_with
from tests.support.threads import all_at_once
from tests.tournaments.brackets.marking.conftest import BANDS
from tests.tournaments.brackets.marking.playing import STRENGTHS, store_games
from tournaments.brackets.marking import changes, checks
from tournaments.brackets.models import BandCheck, Tournament
from tournaments.brackets.running.starting import start
from tournaments.brackets.setup import setting_up
from tournaments.challenges.tasks import play_challenge
from tournaments.erasure.deletion import delete_account
from tournaments.jobs import shares
from tournaments.matches.models import Match
from tournaments.members.teams.changing import make_team
from tournaments.organising.changing import archive
from tournaments.submissions.references import choose

API, PAGE = "/api/v1/tournaments/cup/checks", "/tournaments/cup/check/"


@pytest.fixture
def cup(course):
    course.deadline = timezone.now() + timedelta(days=1)
    return course.set_up()


def play_all():
    """Finish the checks' matches with no bots: a bot's name says whom it beats."""
    while match := Match.with_held.under_way().filter(queue="challenges").order_by("pk").first():
        bots = [seat.version.bot for seat in match.seats.all()]
        ranks = store_games(match, list(map(str, bots)), [STRENGTHS[bot.name] for bot in bots])
        finish_with(match, ranks, count=checks.count_result)


@pytest.mark.sqlite_only
def test_a_real_check_against_a_secret_rival(course, owner, rival, staff, client_of):
    greedy = house_program(GAME, "greedy")
    code = greedy.files[greedy.entry].decode()
    secret = active_version(staff, "secret", code, as_reference=True)
    course.deadline = timezone.now() + timedelta(days=1)
    top = {"name": "Top", "mark": 90, "rival": "secret", "score": 0.95}
    course.set_up(bands=[BANDS[0] | {"score": 0.3}, top])
    active_version(owner, code=f"print('what I saw', file=__import__('sys').stderr)\n{code}")
    client = client_of(owner)

    assert PAGE in client.get("/tournaments/cup/").text
    assert "Playing…" in client.post(PAGE, follow=True).text
    while match := Match.with_held.under_way().order_by("pk").first():
        play_challenge(match.pk)
    [check] = client.get(API).json()["items"]
    assert (check["status"], check["band"]) == ("done", "Pass")
    passed, missed = check["bands"]
    assert (passed["verdict"], passed["needs"], missed["verdict"]) == ("above", 0, "below")
    assert missed["needs"] == pytest.approx(0.95 - missed["score"])
    assert "For Top it needs 95% against house:secret" in client.get(PAGE).text
    assert shares.used_by_players()[owner.pk] > 0

    match = Match.with_held.filter(seats__version=secret).earliest("pk")
    addresses = ["/matches/{}/", "/matches/{}/games/0/0/", "/matches/{}/games/0/0/frames.json"]
    addresses += ["/matches/{}/records.jsonl", "/api/v1/matches/{}/records"]

    def statuses(visitor):
        return [client_of(visitor).get(each.format(match.pk)).status_code for each in addresses]

    def shows_the_log():
        both = client.get(f"/matches/{match.pk}/"), client.get(f"/api/v1/matches/{match.pk}/logs")
        return ["what I saw" in each.text for each in both]

    assert (statuses(owner), shows_the_log()) == ([200, 403, 403, 403, 403], [False, False])
    assert statuses(staff) == [200] * 5
    choose(secret.bot, on_ladders=None, watchable=True)
    assert (statuses(owner), shows_the_log()) == ([200] * 5, [True, True])
    assert statuses(rival) == [404] * 5
    assert client_of(rival).get(API).json()["items"] == []
    assert not Match.objects.exists()


def test_it_gives_the_markings_band_on_other_deals_and_no_mark(course, owner, staff, marks):
    course.deadline = timezone.now() + timedelta(days=1)
    cup = course.set_up()
    active_version(owner, "fair")
    check, _ = checks.ask(cup, owner)
    play_all()
    assert checks.latest_checks(cup)[owner.pk].band_name == "Pass"
    assert marks("band", "mark")["owner"] == (None, None)

    start(cup, staff)
    course.mark()
    assert marks("band")["owner"] == ("Pass",)
    seeds = list(Match.with_held.values_list("seed", flat=True))
    assert len(set(seeds)) == len(seeds) == 2 * check.batches.count()


def test_a_version_is_checked_once_until_the_terms_change(cup, owner, client_of):
    active_version(owner, "strong")
    client = client_of(owner)
    first, again = client.post(API), client.post(API)
    assert (first.status_code, again.status_code) == (201, 200)
    assert first.json() == again.json()
    play_all()
    assert "That is the highest band" in client.get(PAGE).text

    cup.bands.filter(position=1).update(score=0.6, name="Honours")
    assert "has changed the bands" in client.get(PAGE).text
    assert client.get(API).json()["items"][0]["band"] == "Merit"
    assert checks.latest_checks(cup) == {}
    assert client.post(API).status_code == 201


def test_a_team_shares_one_quota_and_has_one_check_at_a_time(
    cup, owner, rival, client_of, settings
):
    settings.BAND_CHECKS_PER_DAY = 1
    make_team("red", [owner, rival], by=None)
    active_version(owner, "weak")
    assert client_of(owner).post(API).status_code == 201
    active_version(rival, "weak")
    assert "Wait until the check of red/weak v1" in client_of(rival).post(API).text
    play_all()
    assert "reaches no band yet" in client_of(rival).get(PAGE).text
    refused = client_of(rival).post(API)
    assert refused.status_code == 429
    assert "limit of 1 band check a day. Try again in 24 hours" in refused.text
    BandCheck.objects.update(created_at=timezone.now() - timedelta(hours=25))
    assert client_of(rival).post(API).json()["version"] == 2


def test_requests_at_the_same_moment_make_one_check(transactional_db, cup, owner):
    active_version(owner, "fair")
    made = all_at_once(lambda _: checks.ask(Tournament.objects.get(), owner)[1], range(3))
    assert sorted(made) == [False, False, True]
    assert [match.deals for match in Match.with_held.all()] == [LOOKS[0]] * 2


@pytest.mark.sqlite_only
def test_it_needs_a_bot_and_rivals_that_can_play(cup, owner, client_of):
    assert "No bot of yours would be marked" in client_of(owner).get(PAGE).text
    active_version(owner)
    cup.bands.last().rival.versions.update(status="rejected")
    assert "house:greedy cannot play now" in client_of(owner).post(PAGE, follow=True).text
    assert not BandCheck.objects.exists()


@pytest.mark.sqlite_only
def test_an_organiser_can_try_the_bands_with_their_last_upload(cup, staff):
    _, model_answer = active_version(staff, "weak"), active_version(staff, "strong")
    assert checks.ask(cup, staff)[0].version == model_answer


@pytest.mark.sqlite_only
def test_after_the_start_only_those_with_more_time_can_ask(course, staff, client_of):
    ada, bob = (course.upload(name, "fair").bot.owner for name in ("ada", "bob"))
    cup = course.start()
    changes.give_time(cup, staff, ada, timezone.now() + timedelta(days=1))
    active_version(ada, "strong")
    assert "time for uploads is over" in client_of(bob).post(API).text
    assert client_of(ada).post(API).json()["bot"] == "ada/strong"
    play_all()
    assert client_of(ada).get(API).json()["items"][0]["band"] == "Merit"


@pytest.mark.sqlite_only
def test_it_stops_when_its_rival_can_no_longer_play(cup, owner):
    active_version(owner, "close")
    checks.ask(cup, owner)
    cup.bands.last().rival.versions.update(status="rejected")
    play_all()
    assert checks.checks_of(cup, owner).get().status == "stopped"


@pytest.mark.sqlite_only
@pytest.mark.parametrize("event", ["archive", "delete the account", "delete the tournament"])
def test_nothing_of_it_plays_on_after(cup, owner, event):
    active_version(owner, "close")
    checks.ask(cup, owner)
    {
        "archive": archive,
        "delete the account": lambda: delete_account(owner),
        "delete the tournament": lambda: setting_up.delete(cup),
    }[event]()
    assert not Match.with_held.under_way().exists()
