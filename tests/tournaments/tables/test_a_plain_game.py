"""A person plays a game that has no drawing in JavaScript, on the site's own pages."""

import pytest
from playwright.sync_api import expect

from tests.support.examples import EXAMPLES
from tests.tournaments.tables.test_playing import bots_reply

pytestmark = pytest.mark.sqlite_only


def test_a_person_plays_by_keyboard_and_is_told_their_points(
    live_server, page, sign_in, owner, add_game, new_table
):
    table = new_table(game=add_game("small-poker", copy_of=EXAMPLES["small-poker"]).slug)
    sign_in(owner)
    page.goto(live_server.url + table.get_absolute_url())
    expect(page.locator(".plain-card")).to_have_text([table.state().view(0)["card"]])
    with page.expect_response(lambda response: response.request.method == "POST"):
        page.get_by_role("button", name="bet").press("Enter")
    bots_reply(table)
    table.refresh_from_db()
    score = str(table.state().scores()[0]).replace("-", "\N{MINUS SIGN}")
    expect(page.locator("#status")).to_contain_text(f"You score {score} point")
    page.get_by_role("link", name="Watch the replay").click()
    expect(page.locator(".plain-card")).to_have_text(table.state().chance)
    points = f"{table.state().scores()[0]} point"
    expect(page.locator("h1")).to_contain_text(f"you scored {points}")
    page.get_by_role("link", name="Your games").last.click()
    expect(page.locator("main tbody")).to_contain_text(points)
