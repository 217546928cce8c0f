"""Members and their roles, leaving, and the log."""

import re
from contextlib import suppress
from datetime import timedelta
from pathlib import Path

import pytest
from django.core.exceptions import ValidationError
from django.utils import timezone

import tournaments
from tests.support.cast import GAME, active_version
from tests.support.threads import all_at_once
from tournaments.brackets.models import Tournament
from tournaments.erasure.deletion import delete_account
from tournaments.ladders.lifecycle import open_first_ladders
from tournaments.members.models import Change
from tournaments.players.models import Player
from tournaments.spaces.current import within

JSON = "application/json"
# They keep the server's accounts, and decide nothing about a space.
KNOW_OF_STAFF = {
    "spaces/rules.py",
    "members/admin.py",
    "members/custody.py",
    "backup/credentials.py",
}


def test_only_the_rules_ask_who_is_staff():
    package = Path(tournaments.__file__).parent
    files = [*package.rglob("*.py"), *package.with_name("templates").rglob("*.html")]
    asking = {
        path.as_posix().removeprefix(f"{package.as_posix()}/")
        for path in files
        if re.search(r"is_staff|staff_member_required|is_superuser", path.read_text())
        and "players" not in path.parts[len(package.parts) :]
    }
    assert asking == KNOW_OF_STAFF


def test_a_role_is_given_changed_and_ended_and_each_is_logged_once(algebra, owner, client_of):
    pupil, by = client_of(owner), "algebra-organiser"
    assert pupil.get(algebra.home).status_code == 404
    for role, sees_members in [("member", 403), ("assistant", 200), ("assistant", 200)]:
        assert algebra.add("OWNER", role).json()["role"] == role
        assert pupil.get(f"{algebra.home}members/").status_code == sees_members
    assert algebra.client.delete(f"{algebra.api}members/owner").status_code == 204
    assert algebra.client.delete(f"{algebra.api}members/owner").status_code == 404
    assert pupil.get(algebra.home).status_code == 404
    assert algebra.log() == [
        (by, "owner", "Joined as a member."),
        (by, "owner", "Changed from member to assistant."),
        (by, "owner", "Removed."),
    ]


@pytest.mark.sqlite_only
def test_only_an_open_account_of_a_person_can_be_added(algebra):
    Player.objects.create_user("closed", is_active=False)
    Player.objects.create_user("house")
    for name in ("closed", "house", "missing"):
        assert algebra.add(name).json()["detail"].startswith(f"There is no account '{name}'")
    assert algebra.add(algebra.organiser, "staff").status_code == 422


def test_the_last_organiser_cannot_go_in_any_way(algebra, owner, staff, client_of):
    last, client = algebra.organiser, algebra.client
    algebra.add(owner, "organiser")
    Player.objects.filter(pk=owner.pk).update(is_active=False)
    admin = f"/admin/players/player/{last.pk}/change/"
    answers = [
        algebra.add(last, "assistant"),
        client.delete(f"{algebra.api}members/{last}"),
        client.post(f"{algebra.home}members/{last}/", {"role": "member", "real_name": "Changed"}),
        client.post(f"{algebra.home}leave/", {"confirmed": "yes"}, follow=True),
        client_of(staff).post(admin, {"username": last.username}),
    ]
    assert ["is the only organiser of Algebra" in answer.text for answer in answers] == [True] * 5
    with pytest.raises(ValidationError, match="only organiser of Algebra"):
        delete_account(last)
    assert (algebra.members()[last.username]["role"], algebra.log()[1:]) == ("organiser", [])


@pytest.mark.parametrize("way", ["stepping down", "deleting"])
def test_of_two_organisers_who_go_at_once_one_stays(
    transactional_db, algebra, owner, client_of, way
):
    algebra.add(owner, "organiser")
    both = [algebra.organiser, owner]
    clients = {player: client_of(player) for player in both}

    def go(player):
        if way == "deleting" and player == owner:
            with suppress(ValidationError):
                delete_account(player)
        else:
            body = {"player": player.username, "role": "member"}
            assert clients[player].post(f"{algebra.api}members", body, JSON).status_code < 500

    all_at_once(go, both)
    assert algebra.space.memberships.filter(role="organiser").count() == 1


@pytest.mark.sqlite_only
def test_a_leavers_bots_are_retired_here_alone_and_their_name_stays(algebra, owner, client_of):
    algebra.enrol("owner")
    at_home = active_version(owner)
    with within(algebra.space):
        open_first_ladders()
        version = active_version(owner)
        cup = Tournament.objects.create(slug="cup", name="Cup", game=GAME)
        cup.entrants.create(bot=version.bot)
    left = client_of(owner).post(f"{algebra.home}leave/", {"confirmed": "yes"}, follow=True)
    assert "You have left Algebra" in left.text
    for one in (version, at_home):
        one.refresh_from_db()
    assert (version.status, at_home.status, cup.entrants.count()) == ("retired", "active", 0)
    assert "owner" not in algebra.members()
    assert algebra.add(owner).json()["name"] == "Emmy Noether"


@pytest.mark.sqlite_only
def test_only_members_take_part_in_a_public_space(algebra, owner, client_of):
    algebra.space.visibility = "public"
    algebra.space.save()
    visitor = client_of(owner)
    assert visitor.get(algebra.home).status_code == 200
    assert "for members only" in visitor.get(f"{algebra.home}upload/").text
    for route in ("bots", "challenges", "tables", "tournaments/cup/enter"):
        assert visitor.post(algebra.api + route).status_code == 403


@pytest.mark.sqlite_only
def test_an_outsiders_name_is_answered_as_one_that_nobody_has(algebra, owner):
    with within(algebra.space):
        Tournament.objects.create(slug="cup", name="Cup", game=GAME, deadline=timezone.now())

    def answers(name, pk):
        body = {"player": name, "until": "2999-01-01T00:00", "reason": "Copied"}
        posted = [
            algebra.client.post(algebra.api + route, body, JSON)
            for route in ("tournaments/cup/extend", "disqualifications")
        ]
        pages = [f"members/{name}/", f"accounts/{pk}/link/"]
        statuses = [algebra.client.get(algebra.home + page).status_code for page in pages]
        return [one.text.replace(name, "") for one in posted], statuses

    assert answers("owner", owner.pk) == answers("missing", owner.pk + 100)


def test_marks_and_deadlines_are_logged_and_a_deletion_takes_the_name_out(
    algebra, biology, owner, rival, client_of
):
    algebra.add(owner)
    algebra.add(rival, "assistant")
    with within(algebra.space):
        active_version(owner, "telltale")
        soon = timezone.now() + timedelta(days=1)
        Tournament.objects.create(slug="cup", name="Cup", game=GAME, deadline=soon)
    more_time = {"player": "owner", "until": "2999-01-01T00:00"}
    client_of(rival).post(f"{algebra.api}tournaments/cup/extend", more_time, JSON)
    ban = {"player": "owner", "game": GAME, "bot": "telltale", "reason": "Copied"}
    banned = algebra.client.post(f"{algebra.api}disqualifications", ban, JSON).json()
    algebra.client.delete(f"{algebra.api}disqualifications/{banned['id']}")
    assert algebra.log()[2:] == [
        ("rival", "owner", "Cup: has until 1 January 2999, 00:00 UTC."),
        ("algebra-organiser", "owner", "Disqualified owner/telltale: Copied"),
        ("algebra-organiser", "owner", "Undid the disqualification of owner/telltale."),
    ]
    page = algebra.client.get(f"{algebra.home}log/?kind={Change.Kind.DEADLINES}").text
    assert ("has until" in page, "Copied" in page, biology.log()) == (True, False, [])
    delete_account(owner)
    assert not re.search("owner|telltale", str(algebra.log()))
