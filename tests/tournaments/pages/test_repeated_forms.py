import operator
import re
import threading

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.test import Client

from tests.support.cast import GAME, STARTER
from tests.support.threads import all_at_once
from tournaments.pages import repeated_forms
from tournaments.players.models import Player, TokenManager
from tournaments.storage.redis_client import redis_client
from tournaments.submissions.models import Submission

TOKENS, SIGN_UP = "/accounts/tokens/", "/accounts/signup/"
NEWCOMER = {"username": "ada", "password1": "ripe-bananas", "password2": "ripe-bananas"}


def browser_of(player=None):
    client = Client(enforce_csrf_checks=True)
    if player:
        client.force_login(player)
    return client


def twin_of(client):
    twin = browser_of()
    twin.cookies = type(client.cookies)({name: each.value for name, each in client.cookies.items()})
    return twin


def form_at(client, address, **fields):
    token = re.search(r'name="csrfmiddlewaretoken" value="(\w+)"', client.get(address).text)[1]
    return {"csrfmiddlewaretoken": token, **fields}


def test_reloading_shows_the_same_token_and_redis_cannot_read_it(owner, redis):
    client = browser_of(owner)
    form = form_at(client, TOKENS, label="laptop")
    first, again = client.post(TOKENS, form), client.post(TOKENS, form)
    assert owner.tokens.count() == 1
    assert (again.status_code, again.text) == (200, first.text)
    assert "no-store" in again["Cache-Control"]
    (kept,) = map(redis.get, redis.keys("form:*"))
    assert kept.startswith(b"gAAAA")  # a Fernet token


@pytest.mark.parametrize("change", [{"label": "desk"}, {"page_view": "after-going-back"}, None])
def test_other_fields_or_a_page_that_is_seen_anew_make_a_new_form(owner, change):
    client = browser_of(owner)
    form = form_at(client, TOKENS, label="laptop")
    client.post(TOKENS, form)
    client.post(TOKENS, form | (change or form_at(client, TOKENS)))
    assert owner.tokens.count() == 2


def test_the_next_person_at_the_computer_cannot_bring_an_answer_back(owner, rival):
    client = browser_of(owner)
    form = form_at(client, TOKENS, label="laptop")
    client.post(TOKENS, form)
    client.post("/accounts/logout/", form_at(client, "/accounts/logout/"))
    assert client.post(TOKENS, form)["Location"].startswith("/accounts/login/")


def test_a_second_click_may_carry_the_cookies_from_before_or_after_the_first(db):
    client = browser_of()
    form = form_at(client, SIGN_UP, **NEWCOMER)
    early = twin_of(client)
    first = client.post(SIGN_UP, form)
    for each in client, early:
        assert each.post(SIGN_UP, form)["Location"] == first["Location"]
        assert each.get("/account/").context["user"].username == "ada"


@pytest.mark.django_db(transaction=True)
def test_forms_that_arrive_together_are_handled_once():
    client = browser_of()
    form = form_at(client, SIGN_UP, **NEWCOMER)
    twins = [twin_of(client) for _ in range(4)]
    answers = all_at_once(lambda twin: twin.post(SIGN_UP, form), twins)
    assert {answer.status_code for answer in answers} == {302}
    assert len({twin.cookies["sessionid"].value for twin in twins}) == 1
    assert Player.objects.filter(username="ada").count() == 1


def test_a_file_of_the_same_name_with_other_contents_is_a_new_upload(owner):
    client = browser_of(owner)
    form = form_at(client, "/upload/", game=GAME, name="bot")
    for ending in b"#1", b"#1", b"#2":
        file = SimpleUploadedFile("main.py", STARTER.read_bytes() + ending)
        assert client.post("/upload/", form | {"file": file}).status_code == 302
    assert Submission.objects.count() == 2


def test_a_refused_form_is_remembered_only_for_a_double_click(owner, settings, redis):
    client = browser_of(owner)
    form = form_at(client, "/editor/", game=GAME, name="bot", code=STARTER.read_text())
    settings.BOTS_PER_PLAYER = 0
    assert client.post("/editor/", form).status_code == 200
    assert all(redis.ttl(key) <= 10 for key in redis.keys("form:*"))


@pytest.mark.django_db(transaction=True)
def test_a_form_whose_first_sending_takes_too_long_is_asked_to_wait(owner, monkeypatch):
    began, may_end, issue = threading.Event(), threading.Event(), TokenManager.issue

    def slow_issue(*arguments):
        began.set()
        may_end.wait(60)
        return issue(*arguments)

    def send_again():
        began.wait(60)
        try:
            return twin.post(TOKENS, form)
        finally:
            may_end.set()

    monkeypatch.setattr(repeated_forms, "WAIT_SECONDS", 0)
    monkeypatch.setattr(TokenManager, "issue", slow_issue)
    form = form_at(client := browser_of(owner), TOKENS, label="laptop")
    twin = twin_of(client)
    first, second = all_at_once(operator.call, [lambda: client.post(TOKENS, form), send_again])
    assert "still working on that" in second.text
    assert twin.post(TOKENS, form).text == first.text
    assert owner.tokens.count() == 1


def test_forms_work_while_redis_is_away(owner, settings, tmp_path, request):
    form = form_at(client := browser_of(owner), TOKENS, label="laptop")
    settings.REDIS_URL = f"unix://{tmp_path}/nothing"
    redis_client.cache_clear()
    request.addfinalizer(redis_client.cache_clear)
    assert client.post(TOKENS, form).status_code == 200
    assert owner.tokens.count() == 1
