from datetime import UTC, datetime

import pytest
from django.core.exceptions import ValidationError

from tests.support.cast import GAME
from tests.tournaments.brackets.playing import run
from tournaments.brackets.entry.additions import Additions
from tournaments.brackets.models import Tournament
from tournaments.brackets.setup.forms import SetupForm
from tournaments.brackets.setup.setting_up import create

CUP = {"slug": "cup", "name": "Cup", "game": GAME}


def test_the_api_takes_a_tournament_from_its_set_up_to_its_standings(bots, post, shown):
    entrants = bots(3)[::-1]
    values = {"format": "swiss", "table_size": 2, "deals": 2, "entrants": entrants, "rounds": 2}
    assert post("", **CUP, **values).status_code == 201
    assert post("start").json()["status"] == "running"
    assert "cannot be started" in post("start").json()["detail"]
    run(Tournament.objects.get())
    answer = shown()
    assert answer["status"] == "finished"
    assert [entrant["bot"] for entrant in answer["entrants"]] == entrants
    first, second = answer["matches"]
    assert (first["round"], first["bots"], first["scores"]) == (1, ["c/bot", "b/bot"], [0, 1])
    assert second["round"] == 2


@pytest.mark.parametrize(
    ("values", "words"),
    [
        ({"format": "double-elimination", "table_size": 4}, "needs tables of 2"),
        ({"format": "swiss", "rounds": 9}, "run out of new rivals after round 3"),
        ({"format": "ladder"}, "format: Input should be"),
        ({"format": "gauntlet", "house_bots": ["nobody"]}, "nobody is not one of"),
        ({"game": "chess"}, "chess is not one of"),
        ({"deals": 0}, "deals:"),
        ({"table_size": 10**30}, "table_size:"),
        ({"deals": 999, "move_ms": 9999}, "hours, and the limit is 24"),
        ({"deadline": "2001-01-01T00:00Z"}, "deadline: That time has passed"),
        ({"classes": ["9Z"]}, "There is no class '9Z'"),
        ({"rated": True, "move_ms": 50}, "2 seats, 20 ms a move"),
        ({"entrants": ["a/bot", "ghost/bot"]}, "no bot 'ghost/bot'"),
        ({"entrants": ["a/bot", "A/bot"]}, "listed more than once"),
        ({"entrants": ["a/bot"]}, "entrants must be from 2"),
        ({"slug": "new"}, "taken by a page"),
        ({"name": "a\0b"}, "Null characters"),
        ({"time_zone": "../etc"}, "time_zone:"),
        ({"starts_at": "2001-01-01T00:00Z"}, "has passed"),
        ({"starts_at": "2999-01-01T00:00Z", "deadline": "2999-01-02T00:00Z"}, "close by the start"),
        ({"deadline": "9999-12-31T23:59-12:00"}, "deadline: Give a year from 2000"),
        ({"name": "\ud800"}, "name: Input should be a valid string"),
        ({"seats": 4}, "seats: Extra inputs"),
        ({"repeats": 2}, "repeats: It would have no effect. It is for a round robin or"),
        ({"format": "double-elimination", "third_place": True}, "third_place: It would have no"),
        ({"format": "swiss", "qualifiers": 2, "groups": 2}, "groups: It would have no"),
        ({"format": "swiss", "knockout": "double-elimination"}, "knockout: It would have no"),
        ({"format": "gauntlet", "qualifiers": 2}, "qualifiers: It would have no"),
        ({"format": "round-robin", "house_bots": ["greedy"]}, "house_bots: It would have no"),
        ({"format": "round-robin", "table_size": 4, "advance": 1}, "advance: It would have no"),
        ({"ranking": "points"}, "ranking: It would have no"),
    ],
)
def test_an_impossible_set_up_is_refused_in_words(ladder, bots, post, values, words):
    answer = post("", **CUP | {"entrants": bots(3)} | values)
    assert answer.status_code == 422
    assert words in answer.json()["detail"]
    assert not Tournament.objects.exists()


@pytest.mark.parametrize(
    ("values", "ignored"),
    [
        ({"format": "round-robin", "rounds": 3, "repeats": 2}, ["rounds"]),
        (
            {"repeats": 1, "qualifiers": 0, "house_bots": []},
            ["repeats", "house_bots", "qualifiers"],
        ),
        ({"format": "swiss", "ranking": "score"}, ["ranking"]),
        ({"format": "swiss", "ranking": "points", "qualifiers": 4, "third_place": True}, []),
    ],
)
def test_a_harmless_option_that_the_format_does_not_use_is_named(post, values, ignored):
    assert post("", **CUP, **values).json()["ignored"] == ignored
    tournament = Tournament.objects.get()
    assert tournament.rounds is None
    assert [effect.split()[0] for effect in tournament.log.get().effects] == ignored


def test_a_field_that_could_keep_a_core_busy_for_months_is_refused(bots, post):
    values = {"format": "round-robin", "repeats": 10, "deals": 40, "move_ms": 9999}
    assert "the limit is 90" in post("", **CUP, **values, entrants=bots(6)).json()["detail"]


def test_the_form_needs_only_a_name_and_a_game_and_finds_a_free_address(staff, client_of):
    for name, slug in [("Spring cup!", "spring-cup"), ("Spring cup?", "spring-cup-2")]:
        answer = client_of(staff).post("/tournaments/new/", {"name": name, "game": GAME})
        assert answer.url == f"/tournaments/{slug}/manage/"


def test_times_are_read_and_shown_in_the_tournaments_zone(staff, client_of):
    organiser, values = client_of(staff), CUP | {"time_zone": "Europe/Berlin"}
    skipped = organiser.post("/tournaments/new/", values | {"deadline": "2099-03-29T02:30"})
    assert "may not exist" in skipped.text
    organiser.post("/tournaments/new/", values | {"deadline": "2099-07-01T18:00"})
    assert Tournament.objects.get().deadline == datetime(2099, 7, 1, 16, tzinfo=UTC)
    assert "1 Jul 2099, 18:00 CEST" in organiser.get("/tournaments/cup/").text
    assert 'value="2099-07-01T18:00"' in organiser.get("/tournaments/cup/manage/set-up/").text


def test_the_set_up_can_be_changed_until_the_start(set_up, staff, client_of, post):
    set_up(4, table_size=4)
    organiser, address = client_of(staff), "/tournaments/cup/manage/set-up/"
    organiser.post(address, {"name": "Cup", "format": "double-elimination"})
    forecast = organiser.get("/api/v1/tournaments/cup/forecast").json()
    assert (forecast["least_matches"], forecast["most_matches"]) == (6, 7)
    assert 0 < forecast["likely_seconds"] < forecast["worst_seconds"]
    assert "Winners&#x27; final" in organiser.get("/tournaments/cup/manage/").text
    post("start")
    assert "only before" in organiser.post(address, {"name": "Other"}, follow=True).text
    assert Tournament.objects.get().name == "Cup"


def test_a_form_that_is_sent_twice_at_once_makes_one_tournament(staff):
    first, second = SetupForm(CUP), SetupForm(CUP)
    assert (first.is_valid(), second.is_valid()) == (True, True)
    create(first, staff, Additions())
    with pytest.raises(ValidationError, match="just been created"):
        create(second, staff, Additions())


def test_a_tournament_can_be_deleted_until_the_start(set_up, staff, client_of, post):
    names = [str(entrant) for entrant in set_up(2).entrants.all()]
    organiser = client_of(staff)
    assert organiser.post("/tournaments/cup/manage/delete/").url == "/tournaments/"
    assert post("", **CUP).status_code == 201
    assert organiser.delete("/api/v1/tournaments/cup").status_code == 204
    post("", **CUP, entrants=names)
    post("start")
    assert "is kept" in organiser.delete("/api/v1/tournaments/cup").json()["detail"]


def test_the_admin_leads_to_the_tournaments_own_pages(set_up, staff, client_of):
    tournament, organiser = set_up(), client_of(staff)
    assert organiser.get("/admin/brackets/tournament/add/").url == "/tournaments/new/"
    change = organiser.get(f"/admin/brackets/tournament/{tournament.pk}/change/")
    assert change.url == "/tournaments/cup/manage/"
