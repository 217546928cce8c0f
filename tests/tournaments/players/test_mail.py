"""Against an SMTP listener on loopback."""

import re

import pytest
from django.test import Client

from tests.support.mail_server import running_mail_server, until_mail_has_gone
from tournaments.players.models import Player

OLD, NEW = "ripe bananas only", "green bananas too"


@pytest.fixture
def inbox(settings):
    with running_mail_server(settings) as inbox:
        yield inbox


@pytest.fixture
def author(db, inbox):
    fields = {"username": "author", "password1": OLD, "password2": OLD}
    Client().post("/accounts/signup/", fields | {"address": "Author@example.org"})
    return Player.objects.get()


def ask(who, **headers):
    """The page's words, once any mail has gone."""
    with until_mail_has_gone():
        page = Client().post("/accounts/forgotten/", {"who": who}, headers=headers)
    return re.search(r'role="status">(.*)<', page.text)[1]


def link_in(mail):
    return re.search(r"https://arena\.test(/\S+)", mail.get_content())[1]


def test_a_mailed_link_sets_the_password_once_and_ignores_the_requests_host(author, inbox, client):
    ask("author@EXAMPLE.org", Host="localhost:666", X_Forwarded_Host="forged.test")
    [mail] = inbox
    assert mail["To"] == "Author@example.org"
    form = client.get(link_in(mail)).url
    assert client.post(form, {"new_password1": NEW, "new_password2": NEW}).url == "/account/"
    assert client.get("/account/").status_code == 200
    assert Player.objects.get().check_password(NEW)
    assert "does not work" in Client().get(link_in(mail), follow=True).text


def test_a_reset_ends_other_sessions_and_tokens_and_says_so(author, inbox, client, client_of):
    thief = client_of(author)
    ask("author")
    form = client.get(link_in(inbox[0])).url
    assert "ends your API token" in client.get(form).text
    assert thief.get("/api/v1/me").status_code == 200
    client.post(form, {"new_password1": NEW, "new_password2": NEW})
    assert thief.get("/api/v1/me").status_code == 401
    assert thief.get("/account/").status_code == 302


def test_each_account_that_is_found_gets_its_link_at_its_own_address(inbox, db):
    Player.objects.create_user("first", "SHARED@mail.test")
    Player.objects.create_user("second", "shared@mail.test")
    ask("shared@mail.test")
    assert {mail["To"]: mail.get_content().count("/accounts/reset/") for mail in inbox} == {
        "SHARED@mail.test": 1,
        "shared@mail.test": 1,
    }


def test_the_answer_tells_nothing_and_an_inbox_is_not_flooded(author, inbox):
    answers = {ask(who) for who in ["nobody", *["author", author.email] * 3]}
    assert len(answers) == 1
    assert len(inbox) == 3


def test_changing_the_address_takes_the_password_and_ends_old_links(author, inbox, client):
    ask("author")
    client.force_login(author)
    client.post("/accounts/mail/", {"address": "thief@example.org", "password": "a guess"})
    assert Player.objects.get().email == author.email
    client.post("/accounts/mail/", {"address": "", "password": OLD})
    assert "does not work" in Client().get(link_in(inbox[0]), follow=True).text
    ask("author")
    assert len(inbox) == 1


def test_a_mail_server_that_fails_is_told_to_the_operator(author, inbox, caplog):
    Player.objects.update(email="gone@example.org")
    ask("author")
    assert inbox == []
    assert "Check ARENA_MAIL_URL" in caplog.text


def test_with_no_mail_server_no_address_is_asked_for(db, client):
    assert "Mail address" not in client.get("/accounts/signup/").text
    assert client.get("/accounts/forgotten/").status_code == 404
