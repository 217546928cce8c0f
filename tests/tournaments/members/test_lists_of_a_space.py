"""Class lists and invitation links, in spaces other than the first."""

import pytest
from django.core.management import call_command
from django.db.migrations.loader import MigrationLoader
from django.test import Client
from django.utils import timezone

from tournaments.brackets.entry.lineup import all_pupils
from tournaments.members.models import ClassList, Invitation, RosterEntry
from tournaments.members.roles import give_role
from tournaments.players.models import Player

LIST = """Last Name,First Name,Student ID,Username,E-Mail,Group
Noether,Emmy,1882,emmy,Emmy@School.test,Pair 1
Germain,Sophie,1776,,not an address,Pair 1
"""
PASSWORD = {"password1": "ripe bananas only", "password2": "ripe bananas only"}


def cells(answer, *names):
    return [tuple(person[name] for name in names) for person in answer.json()["people"]]


@pytest.mark.sqlite_only
def test_a_preview_reads_addresses_and_groups_and_changes_nothing(algebra):
    answer = algebra.send_list(LIST, "?preview=true")
    assert cells(answer, "name", "student_id", "username", "email", "team") == [
        ("Emmy Noether", "1882", "emmy", "emmy@school.test", "Pair 1"),
        ("Sophie Germain", "1776", "", "", "Pair 1"),
    ]
    assert cells(answer, "check")[1][0].startswith("Mail address is not read.")
    assert (answer.json()["errors"], Player.objects.count()) == ([], 1)


def test_a_list_sent_again_changes_only_groups(algebra):
    made = algebra.send_list(LIST)
    assert (made.status_code, cells(made, "existing")) == (201, [(False,), (False,)])
    again = algebra.send_list(LIST.replace("Emmy@", "other@").replace("Pair 1", "Pair 2", 1))
    assert cells(again, "username", "link") == cells(made, "username", "link")
    emmy = algebra.members()["emmy"]
    assert (emmy["email"], emmy["team"], len(algebra.members())) == (
        "emmy@school.test",
        "Pair 2",
        3,
    )
    assert not Player.objects.exclude(email="")


@pytest.mark.sqlite_only
@pytest.mark.parametrize(
    ("text", "error"),
    [
        (LIST + "Other,One,1882,,,", "Row 4: Row 2 has the same student id."),
        ("Email,Group\na@school.test,1", "No heading says which column"),
    ],
)
def test_a_list_with_an_error_is_previewed_with_it_and_not_imported(algebra, text, error):
    [told] = algebra.send_list(text, "?preview=true").json()["errors"]
    refusal = algebra.send_list(text)
    assert (error in told, error in refusal.text, refusal.status_code) == (True, True, 422)
    assert Player.objects.count() == 1


@pytest.mark.sqlite_only
def test_a_title_that_names_the_group_is_not_taken_for_the_headings(algebra):
    answer = algebra.send_list("Group,10B\nName\nEmmy Noether", "?preview=true")
    assert cells(answer, "name", "team") == [("Emmy Noether", "")]


def test_one_spaces_list_neither_reads_nor_changes_anothers(algebra, biology, owner):
    algebra.send_list("Name,ID,Username\nEmmy Noether,1882,owner\nSophie Germain,1776,")
    theirs = "Name,ID,Username\nSomeone Else,7,owner\nSophie Germain,1776,\nAnother One,1882,"
    answer = biology.send_list(theirs)
    assert cells(answer, "existing") == [(True,), (False,), (False,)]
    assert "Noether" not in answer.text
    names = [course.members()["owner"]["name"] for course in (algebra, biology)]
    assert names == ["Emmy Noether", "Someone Else"]


@pytest.mark.parametrize("signup", ["open", "invitation", "closed"])
def test_an_invitation_admits_accounts_and_newcomers_to_its_places(
    algebra, owner, rival, client_of, settings, signup
):
    settings.SIGNUP = signup
    fields = {"label": "All", "places": 1 + (signup != "closed"), "days": 1}
    page = algebra.client.post(f"{algebra.home}accounts/invitations/", fields, follow=True)
    [invitation] = page.context["invitations"]
    link = f"/invitation/{invitation.code}/"
    assert ("Make an account" in Client().get(link).text) == (signup != "closed")
    Client().post(
        f"/accounts/signup/?invitation={invitation.code}", {"username": "new", **PASSWORD}
    )
    for _ in range(2):
        assert client_of(owner).post(link).url == algebra.home
    assert client_of(rival).post(link).status_code == 404
    joined = set(algebra.members()) - {"algebra-organiser"}
    assert joined == ({"owner"} if signup == "closed" else {"owner", "new"})


def test_an_arenas_lists_become_the_first_spaces(transactional_db):
    call_command("migrate", "members", "zero", verbosity=0)
    try:
        old = MigrationLoader(None).project_state(("players", "0002_restored_accounts")).apps
        players = old.get_model("players.Player").objects
        unused = players.create(username="unused", password="!", real_name="Emmy Noether")
        players.create(username="known", password="hash", student_id="007")
        plain = players.create(username="plain", password="hash")
        players.create(username="unlisted")
        old.get_model("players.ClassList").objects.create(pk=7, name="7B").players.add(
            unused, plain
        )
        old.get_model("players.Invitation").objects.create(code="abc", expires_at=timezone.now())
    finally:
        call_command("migrate", verbosity=0)
    names = ["player__username", "real_name", "student_id", "made_account"]
    assert list(RosterEntry.objects.order_by("player").values_list(*names)) == [
        ("unused", "Emmy Noether", "", True),
        ("known", "", "007", False),
        ("plain", "", "", False),
    ]
    assert (ClassList.objects.get(pk=7).players.count(), Invitation.objects.get().code) == (
        2,
        "abc",
    )
    assert ClassList.objects.create(name="Next").pk > 7


@pytest.mark.sqlite_only
def test_a_pupil_of_the_first_space_stays_one_on_joining_another(algebra):
    listed, added, other = map(Player.objects.create_user, ("listed", "added", "other"))
    ClassList.objects.create(name="7B").players.add(listed)
    give_role(added, "member", by=None)
    for player in (listed, added, other):
        algebra.add(player)
    assert list(all_pupils()) == [listed, added]
