"""What the members of a team share."""

import pytest
from django.core.exceptions import ValidationError
from django.db import IntegrityError, transaction

from tests.support.cast import GAME, active_version, finish, ladder_match, program
from tests.support.spaces import make_space
from tournaments.ladders.models import RatedMatch
from tournaments.members.teams.changing import make_team
from tournaments.notices.models import Notice
from tournaments.players.models import Player
from tournaments.spaces.current import within
from tournaments.spaces.models import Space
from tournaments.submissions.checks import record_verdict
from tournaments.submissions.uploads import submit

BOT = f"bots/{GAME}/red/bot"


def test_members_upload_versions_of_one_bot_and_each_shows_who(red, ada, bob, cy, send, client_of):
    first, second = active_version(ada), active_version(bob)
    assert (str(first), str(second)) == ("red/bot v1", "red/bot v2")
    assert send(bob, "GET", f"{BOT}/versions/1").json()["uploader"] == "ada"
    assert [one["bot"] for one in send(ada, "GET", "me/bots").json()["items"]] == ["red/bot"]
    assert "by bob" in client_of(ada).get(f"/{BOT}/").text
    assert "by bob" not in client_of(cy).get(f"/{BOT}/").text
    assert send(cy, "GET", f"{BOT}/versions/1/source").status_code == 403


def test_a_name_with_no_owner_is_the_teams_and_challenges_share_one_limit(red, ada, bob, cy, send):
    Space.objects.update(challenges_per_hour=1)
    active_version(ada), active_version(cy)
    asked = {"game": GAME, "bot": "bot", "rival": "cy/bot"}
    match = send(bob, "POST", "challenges", **asked).json()["id"]
    assert send(ada, "POST", "challenges", **asked).status_code == 429
    for whose in ("bot=bot", "owner=ada", "owner=RED"):
        [listed] = send(ada, "GET", f"matches?status=waiting&{whose}").json()["items"]
        assert listed["id"] == match


def test_members_share_limits_and_notices(red, ada, bob, send):
    record_verdict(submit(ada, GAME, "bot", program()), reason="crash: No.", log="")
    limits = send(bob, "GET", "me/limits").json()
    assert (limits["uploads"]["used"], limits["bots"]["used"]) == (1, 1)
    assert {notice.player for notice in Notice.objects.all()} == {ada, bob}


def test_two_members_bots_are_never_rated_against_each_other(red, ada, bob, ladder):
    finish(ladder_match(ladder, active_version(ada, "one"), active_version(bob, "two")), 30)
    assert not RatedMatch.objects.exists()


def test_two_spaces_each_have_a_team_of_one_name(red, ada, cy, send):
    active_version(ada)
    with within(make_space("club", ada, cy)):
        make_team("red", [cy], by=None)
        active_version(cy), active_version(cy)
        assert str(active_version(ada).bot) == "ada/bot"
    assert send(cy, "GET", f"spaces/club/{BOT}").json()["active"]["version"] == 2
    assert send(cy, "GET", BOT).json()["active"]["version"] == 1
    assert send(ada, "GET", f"spaces/club/{BOT}/versions/1").status_code == 403


def test_a_team_is_no_account_and_cannot_be_opened(red, staff, client_of):
    assert red.owner not in Player.objects.people()
    for page in ("link", "delete"):
        assert client_of(staff).get(f"/accounts/{red.pk}/{page}/").status_code == 404
    with pytest.raises(IntegrityError), transaction.atomic():
        Player.objects.filter(pk=red.pk).update(is_active=True)


def test_a_later_player_cannot_take_a_teams_address(red):
    with pytest.raises(ValidationError, match="A team here is called Red"):
        submit(Player.objects.create_user("Red"), GAME, "bot", program())
