"""A restore takes results back in time, but no password, token, link or right."""

from datetime import timedelta

import pytest
from django.core.management import call_command
from django.test import Client
from django.utils import timezone

from tests.support.members import put_on_list
from tests.support.spaces import make_space
from tournaments.backup import credentials, restore, save
from tournaments.cli.backup import _warnings
from tournaments.erasure.deletion import delete_account
from tournaments.erasure.tasks import finish_deletions
from tournaments.members.models import Invitation
from tournaments.members.roles import give_role, remove_member
from tournaments.organising import watch_links
from tournaments.players.accounts import house_player
from tournaments.players.models import Player, Token
from tournaments.players.password_links import find_link, issue_links, use_link
from tournaments.spaces.current import within
from tournaments.spaces.models import Space

OLD, NEW = "ripe bananas only", "green bananas too"
RESTORED = "/accounts/restored/"


def player(name, **details):
    return Player.objects.create_user(name, password=OLD, **details)


def stored(name):
    return Player.objects.get(username=name)


def change(someone, password=None, **details):
    for name, value in details.items():
        setattr(someone, name, value)
    if password:
        someone.set_password(password)
    someone.save()


def link_for(someone):
    issue_links([someone])
    return stored(someone.username).password_link.code


def invitation(label):
    return Invitation.objects.create(label=label, expires_at=timezone.now() + timedelta(days=1))


def signs_in(name, password):
    (client := Client()).post("/accounts/login/", {"login": name, "password": password})
    return client.get("/account/").status_code == 200


def test_all_that_was_revoked_stays_so_and_all_that_is_newer_works(transactional_db, file, client):
    robbed, author = player("robbed", email="thief@a.test"), player("author", first_name="Then")
    demoted, promoted = player("demoted", is_staff=True), player("promoted")
    closed, pupil, slow = player("closed"), player("pupil"), player("slow")
    leaver = player("leaver", is_staff=True, email="leaver@a.test")
    holders = (robbed, author, leaver)
    stolen, revoked, leavers = (Token.objects.issue(one, "revoked") for one in holders)
    kept = Token.objects.issue(author, "kept")
    used_link, replaced_link = link_for(pupil), link_for(slow)
    withdrawn, filled = invitation("withdrawn"), invitation("filled")
    client.force_login(author)
    save(file)

    change(robbed, NEW, email="own@a.test")
    change(author, first_name="Now")
    change(demoted, is_staff=False)
    change(promoted, is_staff=True)
    change(closed, is_active=False)
    author.tokens.filter(label="revoked").delete()
    made_since = Token.objects.issue(author, "made since")
    tokens = list(Token.objects.filter(player=author).values())
    use_link(find_link(used_link), NEW)
    new_link = link_for(slow)
    withdrawn.delete()
    Invitation.objects.filter(pk=filled.pk).update(used=1)
    sent_since = invitation("sent since")
    delete_account(leaver)
    restored = restore(file, replace=True, save_first=False)

    assert stored("author").first_name == "Then"
    assert client.get("/account/").status_code == 302
    assert (signs_in("robbed", OLD), signs_in("robbed", NEW)) == (False, True)
    assert set(Player.objects.values_list("email", flat=True)) == {"", "own@a.test"}
    assert list(Player.objects.filter(is_staff=True)) == [promoted]
    assert not signs_in("closed", OLD)
    assert [Token.objects.holder(one) for one in (stolen, revoked, leavers)] == [None] * 3
    assert [Token.objects.holder(one) for one in (kept, made_since)] == [author] * 2
    assert list(Token.objects.values()) == tokens
    assert (find_link(used_link), find_link(replaced_link)) == (None, None)
    assert find_link(new_link).player == slow
    assert list(Invitation.objects.working()) == [sent_since]
    assert not signs_in("leaver", OLD)
    assert list(Player.objects.restored()) == [leaver]
    assert "Accounts that came back: 1" in " ".join(_warnings(restored))
    assert invitation("next").pk > sent_since.pk


@pytest.mark.sqlite_only
def test_roles_above_member_and_watch_links_stay_as_they_are_now(transactional_db, file):
    before = {"left": "organiser", "lowered": "assistant", "raised": "member", "pupil": "member"}
    people = {name: player(name) for name in before}
    with within(course := make_space(watch_code="revoked-later")):
        for name, role in before.items():
            give_role(people[name], role, by=None)
        save(file)
        give_role(people["raised"], "organiser", by=None)
        give_role(people["lowered"], "member", by=None)
        for name in ("left", "pupil"):
            remove_member(people[name], by=people["raised"])
        watch_links.revoke(people["raised"])
    restore(file, replace=True, save_first=False)
    after = dict(course.memberships.values_list("player__username", "role"))
    assert after == {"lowered": "member", "raised": "organiser", "pupil": "member"}
    course.refresh_from_db()
    assert course.watch_code == ""


@pytest.mark.sqlite_only
def test_an_invitation_does_not_pass_to_another_space_with_the_same_id(db):
    player("pupil")
    made_at = timezone.now()
    with within(club := make_space("club")):
        invitation("to the club")
        present = credentials.read()
        Invitation.objects.all().delete()
        Space.objects.filter(pk=club.pk).update(slug="course", created_at=made_at)
        credentials.keep(present, made_at)
        assert not Invitation.objects.exists()


@pytest.mark.sqlite_only
def test_credentials_hold_between_databases_of_the_first_release(transactional_db, file):
    robbed, leaver = player("robbed"), player("leaver")
    Token.objects.issue(robbed, "stolen")
    invitation("kept")
    call_command("migrate", "players", "0001", verbosity=0)
    try:
        save(file)
        Player.objects.filter(pk=robbed.pk).update(password="newer")
        Player.objects.filter(pk=leaver.pk).update(
            username=f"deleted-{leaver.pk}", date_joined=timezone.now()
        )
        Token.objects.all().delete()
        restore(file, replace=True, save_first=False)
    except BaseException:
        call_command("migrate", verbosity=0)
        raise
    assert stored("robbed").password == "newer"
    assert (Token.objects.count(), Invitation.objects.count()) == (0, 1)
    assert list(Player.objects.restored()) == [leaver]


# Below, what the database holds when `keep` is called stands for a backup that has been loaded.


def test_a_backup_that_is_later_than_the_arena_keeps_its_own_credentials(db):
    moved, careful = player("moved"), player("careful")
    revoked = Token.objects.issue(careful, "revoked")
    left_behind = credentials.read()
    change(moved, NEW)
    token = Token.objects.issue(moved, "new")
    careful.tokens.all().delete()
    credentials.keep(left_behind, timezone.now())
    assert signs_in("moved", NEW)
    assert (Token.objects.holder(token), Token.objects.holder(revoked)) == (moved, None)


def test_a_backup_of_another_arena_is_taken_as_it_is(db):
    player("admin", is_staff=True)
    fresh_install = credentials.read()
    Player.objects.update(date_joined="2020-01-01T00:00Z")
    change(stored("admin"), NEW)
    player("pupil")
    credentials.keep(fresh_install, timezone.now())
    assert signs_in("admin", NEW)
    assert signs_in("pupil", OLD)


@pytest.fixture
def came_back(db):
    """Three accounts that the arena did not have, and staff's browser."""
    house_player()
    (client := Client()).force_login(player("teacher", is_staff=True))
    present = credentials.read()
    for name in ("wanted", "doubtful", "unwanted"):
        put_on_list(player(name), real_name=f"{name} Real")
    credentials.keep(present, timezone.now())
    return client


def test_accounts_that_came_back_are_locked_until_staff_decide(came_back):
    def decide(name, decision, password=OLD):
        fields = {"players": stored(name).pk, "decision": decision, "password": password}
        return came_back.post(RESTORED, fields, follow=True).text

    credentials.keep(credentials.read(), timezone.now())  # another restore
    assert RESTORED in came_back.get("/").text
    assert "not your password" in decide("wanted", "open", "a guess")
    assert not signs_in("wanted", OLD)
    assert "unwanted Real" in decide("wanted", "open")
    assert "dealt with meanwhile" in decide("wanted", "delete")
    decide("doubtful", "close")
    assert "No account is waiting" in decide("unwanted", "delete")
    finish_deletions()
    assert (signs_in("wanted", OLD), signs_in("doubtful", OLD)) == (True, False)
    assert {one.username for one in Player.objects.people()} == {"teacher", "wanted", "doubtful"}
    assert RESTORED not in came_back.get("/").text


def test_making_such_an_account_active_in_the_admin_is_a_decision(came_back):
    fields = {"username": "wanted", "is_active": "on"}
    came_back.post(f"/admin/players/player/{stored('wanted').pk}/change/", fields)
    assert signs_in("wanted", OLD)
    assert Player.objects.restored().count() == 2
