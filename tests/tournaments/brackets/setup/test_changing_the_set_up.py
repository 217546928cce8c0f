"""Times in the past, a start that waits, asking first, and one request sent twice."""

from datetime import timedelta

import pytest
from django.utils import timezone

from tests.support.cast import GAME
from tests.support.threads import all_at_once
from tests.tournaments.brackets.classroom import end_check, upload
from tournaments.brackets.models import LogEntry, Tournament
from tournaments.brackets.running.starting import start_those_due
from tournaments.players.models import Player

pytestmark = pytest.mark.sqlite_only

SET_UP = "/tournaments/cup/manage/set-up/"
YES = {"confirmed": "yes"}
HOUR = timedelta(hours=1)


def typed(moment):
    return f"{moment:%Y-%m-%dT%H:%M}"


@pytest.fixture
def organiser(client_of, staff):
    return client_of(staff)


@pytest.fixture(params=["by the button", "by the clock"])
def waiting(request, set_up, post):
    """The check that a start waits for, and what the set-up's page then sends."""
    set_up(2)
    version, form = upload(Player.objects.get(username="a")), {"name": "Renamed"}
    if request.param == "by the button":
        post("start")
    else:
        Tournament.objects.update(starts_at=(now := timezone.now()))
        form["starts_at"] = typed(now)
        start_those_due()
    return version, form


def test_a_waiting_start_outlives_a_saved_set_up(waiting, organiser, shown):
    version, form = waiting
    assert "The start is still waiting" in organiser.post(SET_UP, form, follow=True).text
    end_check(version)
    start_those_due()
    assert (shown()["name"], shown()["status"]) == ("Renamed", "running")


def test_a_new_start_time_asks_before_it_calls_a_waiting_start_off(waiting, organiser, shown):
    form = waiting[1] | {"starts_at": "2999-01-01T00:00"}
    assert "Call off the start?" in organiser.post(SET_UP, form).text
    assert (shown()["name"], shown()["status"]) == ("Cup", "starting")
    organiser.post(SET_UP, form | YES)
    start_those_due()
    tournament = Tournament.objects.get()
    assert (tournament.status, tournament.entry_ends.year) == ("open", 2999)
    assert tournament.log.first().text == "Called off the start."


def test_starting_again_while_the_start_waits_changes_nothing(waiting, post):
    before = list(LogEntry.objects.all()), Tournament.objects.get().closed_at
    assert post("start").json()["status"] == "starting"
    assert (list(LogEntry.objects.all()), Tournament.objects.get().closed_at) == before


def test_a_waiting_start_can_be_called_off(waiting, post, shown):
    post("call-off-start")
    start_those_due()
    assert shown()["status"] == "open"
    assert not Tournament.objects.get().entry_has_ended
    assert post("call-off-start").json()["detail"] == "No start is waiting."


def test_a_deadline_that_has_passed_can_stay_but_not_be_given(set_up, organiser):
    set_up()
    Tournament.objects.update(deadline=(deadline := timezone.now() - HOUR))
    for name in ("deadline", "starts_at"):
        refused = organiser.post(SET_UP, {"name": "Renamed", name: typed(deadline - HOUR)})
        assert "That time has passed" in refused.text
    organiser.post(SET_UP, {"name": "Renamed", "deadline": typed(deadline)})
    assert Tournament.objects.values_list("name", "deadline").get() == ("Renamed", deadline)


def test_an_extension_cannot_end_in_the_past(set_up, post):
    set_up(2)
    Tournament.objects.update(deadline=timezone.now() - 2 * HOUR)
    answer = post("extend", player="a", until=(timezone.now() - HOUR).isoformat())
    assert "That time has passed" in answer.json()["detail"]


def test_the_form_says_why_a_match_would_be_too_long(set_up, organiser):
    set_up()
    form = {"name": "Long", "game": GAME, "deals": 1000, "move_ms": 10_000}
    for address in ("/tournaments/new/", SET_UP):
        assert "hours, and the limit is 24" in organiser.post(address, form).text
    assert Tournament.objects.get().name == "Cup"


def test_withdrawing_and_removing_ask_first(set_up, client_of, organiser, shown):
    set_up(2)
    author = client_of(Player.objects.get(username="a"))
    for sender, address, form, question in [
        (author, "/tournaments/cup/withdraw/", {"bot": "a/bot"}, "Withdraw a/bot?"),
        (organiser, "/tournaments/cup/manage/entrants/", {"remove": "b/bot"}, "Remove b/bot?"),
    ]:
        entrants = len(shown()["entrants"])
        assert question in sender.post(address, form).text
        assert len(shown()["entrants"]) == entrants
        sender.post(address, form | YES)
        assert len(shown()["entrants"]) == entrants - 1


def test_the_upload_link_names_the_tournaments_game(set_up, owner, client_of):
    set_up(game="hungry-monkey")
    author, link = client_of(owner), "/upload/?game=hungry-monkey"
    assert f'href="{link}"' in author.get("/tournaments/cup/").text
    assert author.get(link).context["form"]["game"].value() == "hungry-monkey"


@pytest.mark.parametrize("address", ["/tournaments/new/", "/api/v1/tournaments"])
def test_racing_requests_make_one_tournament(transactional_db, staff, client_of, address):
    def create(sender):
        if "api" in address:
            return sender.post(address, values, "application/json")
        return sender.post(address, values)

    values = {"name": "Cup", "slug": "cup", "game": GAME}
    answers = all_at_once(create, [client_of(staff) for _ in range(3)])
    assert sum("already exists" in one.text or "just been" in one.text for one in answers) == 2
    assert Tournament.objects.count() == 1


def test_a_script_can_make_several_tournaments_that_are_alike(post):
    slugs = [post("", name="Cup", game=GAME).json()["slug"] for _ in range(3)]
    assert slugs == ["cup", "cup-2", "cup-3"]
