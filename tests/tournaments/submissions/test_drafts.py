"""The editor's drafts, in a browser on plain http."""

import pytest
from django.contrib.sessions.models import Session
from playwright.sync_api import expect

from tests.support.cast import GAME
from tournaments.erasure.deletion import delete_account

DRAFT = "# my secret plan"
OTHER_GAME = "hungry-monkey"


@pytest.fixture
def sign_in(live_server, page, client_of):
    def as_player(player):
        session = client_of(player).cookies["sessionid"].value
        page.context.add_cookies([{"name": "sessionid", "value": session, "url": live_server.url}])

    return as_player


@pytest.fixture
def code(live_server, page, owner, sign_in):
    """The editor's code field, with a draft of a bot that has a name."""
    sign_in(owner)
    page.goto(f"{live_server.url}/editor/")
    page.get_by_label("Bot name").fill("old")
    field = page.get_by_label("Code in Python")
    field.fill(DRAFT)
    assert DRAFT in stored(page)
    return field


def stored(page):
    return page.evaluate("JSON.stringify([{...localStorage}, {...sessionStorage}])")


def test_a_link_decides_the_game_and_name_and_a_reload_keeps_them(live_server, page, code):
    def expect_fields(game, name):
        expect(code).to_have_value(DRAFT)
        expect(page.get_by_label("Game")).to_have_value(game)
        expect(page.get_by_label("Bot name")).to_have_value(name)

    page.reload()
    expect_fields(GAME, "old")
    page.goto(f"{live_server.url}/upload/?game={OTHER_GAME}")
    expect(page.get_by_label("Game")).to_have_value(OTHER_GAME)
    page.get_by_role("link", name="Write a bot in the browser").click()
    expect_fields(OTHER_GAME, "")
    expect(page.locator("#draft")).to_contain_text("It was for Cheeky Monkey.")

    page.get_by_label("Bot name").fill("new")
    page.get_by_role("link", name="an upload").click()
    expect(page.get_by_label("Game")).to_have_value(OTHER_GAME)
    page.goto(f"{live_server.url}/editor/")
    expect_fields(OTHER_GAME, "")


def test_signing_out_removes_drafts_from_storage_history_and_other_tabs(live_server, page, code):
    other_tab = page.context.new_page()
    other_tab.goto(page.url)
    expect(other_tab.get_by_label("Code in Python")).to_have_value(DRAFT)
    page.goto(f"{live_server.url}/accounts/logout/")
    page.get_by_role("main").get_by_role("button", name="Sign out").click()
    other_tab.wait_for_url("**/login/**")
    assert DRAFT not in stored(page) + stored(other_tab)
    page.go_back()
    page.go_back()
    page.wait_for_url("**/login/**")


def test_the_next_player_finds_no_draft_of_one_who_never_signed_out(page, code, rival, sign_in):
    sign_in(rival)
    page.reload()
    expect(code).not_to_have_value(DRAFT)
    expect(page.get_by_label("Bot name")).to_have_value("")
    assert DRAFT not in stored(page)


def test_deleting_the_account_removes_its_drafts(live_server, page, code, owner):
    delete_account(owner)
    page.goto(live_server.url)
    assert DRAFT not in stored(page)


def test_code_that_is_submitted_after_the_sign_in_ended_waits_for_its_author(
    page, code, owner, sign_in
):
    editor = page.url
    Session.objects.all().delete()
    page.get_by_role("button", name="Submit").click()
    page.wait_for_url("**/login/**")
    sign_in(owner)
    page.goto(editor)
    expect(code).to_have_value(DRAFT)
    expect(page.get_by_label("Bot name")).to_have_value("old")
