"""Teams from a class list, from an organiser, and from the members themselves."""

from datetime import timedelta

import pytest
from django.core.exceptions import ValidationError
from django.core.files.uploadedfile import SimpleUploadedFile
from django.utils import timezone

from tests.support.cast import active_version
from tests.support.threads import all_at_once
from tests.tournaments.brackets.classroom import enrol
from tournaments.brackets.models import Tournament
from tournaments.ladders.corrections import disqualify
from tournaments.members.models import Change
from tournaments.members.teams import forming
from tournaments.teams.models import TeamRules


@pytest.fixture
def teams(staff, send):
    return lambda: {one["name"]: one["players"] for one in send(staff, "GET", "teams").json()}


@pytest.fixture
def send_list(staff, client_of):
    def send_list(*rows, name="7A"):
        file = SimpleUploadedFile("list.csv", "\n".join(["Username,Group", *rows]).encode())
        return client_of(staff).post("/api/v1/roster", {"file": file, "name": name})

    return send_list


@pytest.fixture
def in_pairs(db):
    return TeamRules.objects.create(size=2)


def test_groups_become_teams_and_a_second_import_moves_people(send_list, teams):
    send_list("a,Group 1", "b,group  1", "c,Équipe 2", "d,")
    assert teams() == {"Equipe-2": ["c"], "Group-1": ["a", "b"]}
    send_list("a,", "b,Group 3", "c,Group 1", "d,Group 3")
    assert teams() == {"Group-1": ["a", "c"], "Group-3": ["b", "d"]}
    moved = Change.objects.filter(player__username="b").order_by("pk")
    assert [change.text for change in moved] == [
        "Joined the team Group-1.",
        "Left the team Group-1.",
        "Joined the team Group-3.",
    ]


def test_each_group_gets_a_name_that_is_valid_and_free(send_list, teams):
    send_list("a,Group 1", "b,a", "c,house", "d,红队", "e,deleted 1")
    send_list("f,Group 1", name="7B")
    assert teams() == {
        "Group-1": ["a"],
        "a-2": ["b"],
        "house-2": ["c"],
        "team": ["d"],
        "team-deleted-1": ["e"],
        "Group-1-2": ["f"],
    }


def test_an_organiser_makes_changes_and_removes_a_team(staff, ada, bob, cy, send, teams):
    made = send(staff, "POST", "teams", name="red", players=["ada", "BOB", "ada"])
    assert (made.status_code, made.json()["players"]) == (201, ["ada", "bob"])
    send(staff, "PATCH", "teams/red", name="blue", players=["bob", "cy"])
    assert teams() == {"blue": ["bob", "cy"]}
    assert send(staff, "DELETE", "teams/blue").status_code == 204
    assert teams() == {}


@pytest.mark.sqlite_only
def test_a_team_that_cannot_be_is_refused_in_words(staff, red, cy, send, teams):
    for name, players, reason in [
        ("blue", ["cy", "ada"], "ada is in the team red"),
        ("RED", ["cy"], "called RED already"),
        ("cy", ["cy"], "called cy already"),
        ("house", ["cy"], "house bots"),
        ("a/b", ["cy"], "A name starts with"),
        ("b" * 41, ["cy"], "at most 40"),
        ("blue", ["nobody"], "no member 'nobody'"),
    ]:
        answer = send(staff, "POST", "teams", name=name, players=players)
        assert (answer.status_code, reason in answer.text) == (422, True), answer.text
    assert teams() == {"red": ["ada", "bob"]}


def test_the_group_on_a_members_page_moves_them(staff, red, cy, client_of, teams):
    for player, group in [("cy", "red"), ("ada", "")]:
        client_of(staff).post(f"/members/{player}/", {"role": "member", "team": group})
    assert teams() == {"red": ["bob", "cy"]}


def test_members_form_a_team_up_to_the_size_and_the_date(staff, ada, bob, cy, send, teams):
    assert "Only organisers" in send(ada, "POST", "me/team", name="red").text
    send(staff, "PUT", "team-rules", size=2, until="2900-01-01T00:00:00Z")
    code = send(ada, "POST", "me/team", name="red").json()["code"]
    assert "No team has that code" in send(bob, "POST", "me/team", code="wrong").text
    assert send(bob, "POST", "me/team", code=f" {code.upper()}").status_code == 201
    assert "Leave it first" in send(bob, "POST", "me/team", name="blue").text
    assert "full" in send(cy, "POST", "me/team", code=code).text
    assert send(bob, "DELETE", "me/team").status_code == 204
    assert "No team has that code" in send(bob, "POST", "me/team", code=code).text
    TeamRules.objects.update(until=timezone.now() - timedelta(minutes=1))
    assert "could form teams" in send(ada, "DELETE", "me/team").text
    assert teams() == {"red": ["ada"]}


@pytest.mark.sqlite_only
def test_the_date_on_the_page_is_in_the_zone_chosen(staff, client_of):
    fields = {"size": 3, "until": "2900-01-01T12:00", "time_zone": "Asia/Tokyo"}
    client_of(staff).post("/team-rules/", fields)
    assert TeamRules.current().until.hour == 3
    assert 'value="2900-01-01T12:00"' in client_of(staff).get("/team-rules/").text


@pytest.mark.sqlite_only
def test_a_member_is_asked_before_their_own_bots_are_retired(in_pairs, ada, client_of, teams):
    active_version(ada)
    assert "ada/bot" in client_of(ada).post("/team/", {"name": "red"}).text
    assert teams() == {}
    client_of(ada).post("/team/", {"name": "red", "confirmed": "yes"})
    assert teams() == {"red": ["ada"]}


def test_no_member_changes_team_to_escape_a_disqualification_or_gain_a_mark(
    in_pairs, staff, ada, bob, cy, cup
):
    code = forming.form_team(ada, "red").code
    disqualify(active_version(bob).bot, "Copied", staff)
    with pytest.raises(ValidationError, match="disqualified"):
        forming.join(bob, code)
    Tournament.objects.update(deadline=timezone.now())
    with pytest.raises(ValidationError, match="Entry for Cup has closed"):
        forming.join(cy, code)


@pytest.mark.sqlite_only
def test_new_teams_give_no_endless_quota(in_pairs, ada):
    for _ in range(forming.JOININGS_A_DAY):
        forming.form_team(ada, "red")
        forming.leave(ada)
    with pytest.raises(ValidationError, match="in a day"):
        forming.form_team(ada, "red")


@pytest.mark.django_db(transaction=True)
def test_of_many_who_join_at_once_one_gets_the_last_place(in_pairs, ada):
    team = forming.form_team(ada, "red")

    def join(player):
        try:
            return forming.join(player, team.code)
        except ValidationError:
            return None

    joined = all_at_once(join, [enrol(f"pupil{number}") for number in range(4)])
    assert (joined.count(team), team.members.count()) == (1, 2)
