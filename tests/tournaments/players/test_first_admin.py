import re

import pytest
from django.test import Client

from tournaments.players import first_admin
from tournaments.players.models import PasswordLink, Player, Token
from tournaments.serving import first_start

OWN = "ripe bananas only"


@pytest.fixture
def start(db, capsys, monkeypatch):
    """Prepares the database as a start does, and gives the password that it printed."""
    for slow in ("take_in_games", "open_house_cup", "migrating.migrate"):
        monkeypatch.setattr(f"tournaments.serving.first_start.{slow}", lambda: None)

    def printed():
        first_start.prepare_database()
        found = re.search(r"Sign in as admin with the password (\w{16})", capsys.readouterr().err)
        return found and found[1]

    return printed


def sign_in(password, client=None, name="admin", **more):
    fields = {"login": name, "password": password, **more}
    return (client or Client()).post("/accounts/login/", fields).get("Location")


def test_the_printed_password_works_once_and_the_admin_chooses_their_own(start, client):
    printed = start()
    assert not sign_in("x" * 16)
    choosing = sign_in(printed, client)
    assert not sign_in(printed)
    client.post(choosing, {"new_password1": OWN, "new_password2": OWN})
    assert "works only once" not in client.get("/account/").text
    assert client.get("/classes/").status_code == 200
    assert sign_in(OWN) == "/account/"
    assert start() is None


def test_an_admin_on_the_way_to_a_page_gets_there_and_is_reminded(start, client):
    assert sign_in(start(), client, next="/classes/") == "/classes/"
    assert "Choose your own password" in client.get("/classes/").text


def test_a_start_that_nobody_watched_locks_nobody_out(start):
    assert start() == start()
    PasswordLink.objects.update(expires_at="2020-01-01T00:00Z")
    assert sign_in(start())


def test_an_admin_who_chose_no_password_gets_another_and_keeps_their_tokens(start):
    sign_in(used := start())
    token = Token.objects.issue(Player.objects.get(username="admin"), "laptop")
    again = start()
    assert not sign_in(used)
    assert sign_in(again)
    assert Token.objects.holder(token)


def test_an_unused_password_ends_once_other_staff_have_signed_in(start):
    printed = start()
    Player.objects.create_user("teacher", password=OWN, is_staff=True)
    assert first_admin.one_time_password() == printed
    sign_in(OWN, name="teacher")
    assert not sign_in(printed)
    assert start() is None
