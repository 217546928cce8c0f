import pytest
from playwright.sync_api import expect

from tests.support.cast import active_version
from tests.tournaments.ladders.driving import board

pytestmark = pytest.mark.browser


def test_the_leaderboard_updates_without_taking_the_focus(live_server, long_ladder, owner, page):
    def new_row(name):
        active_version(owner, name)
        board(long_ladder)
        return page.get_by_role("link", name=f"owner/{name}")

    first = new_row("first")
    page.set_viewport_size({"width": 390, "height": 800})
    page.goto(f"{live_server.url}/ladders/long/")
    page.get_by_role("searchbox").fill("half a wo")
    first.focus()
    new_row("second").wait_for()
    expect(first).to_be_focused()
    expect(page.get_by_role("searchbox")).to_have_value("half a wo")
    assert page.evaluate("document.documentElement.scrollWidth") == 390


def test_a_readers_own_bots_stay_marked_as_the_board_updates(
    live_server, long_ladder, owner, rival, client_of, page
):
    active_version(rival)
    active_version(owner, "first")
    board(long_ladder)
    session = client_of(owner).session.session_key
    page.context.add_cookies([{"name": "sessionid", "value": session, "url": live_server.url}])
    page.goto(f"{live_server.url}/ladders/long/")
    expect(page.locator("tr.mine")).to_contain_text(["owner/first"])
    active_version(owner, "second")
    board(long_ladder)
    page.get_by_role("link", name="owner/second").wait_for()
    expect(page.locator("tr.mine")).to_have_count(2)
