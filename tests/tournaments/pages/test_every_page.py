import pytest
from playwright.sync_api import expect

from tests.tournaments.pages.furnishing import furnish

pytestmark = pytest.mark.sqlite_only

PHONE = {"width": 390, "height": 800}
FOR_VISITORS = ["/", "/accounts/login/", "/accounts/signup/", "/accounts/inactive/"]


def test_every_kind_of_page_fits_a_phone_and_reports_no_error(
    live_server, ladder, staff, page, sign_in, monkeypatch, tmp_path
):
    monkeypatch.chdir(tmp_path)  # or the test server answers /docs/ with the checkout's raw files

    def is_too_wide(address):
        assert page.goto(live_server.url + address).status == 200, address
        assert page.url == live_server.url + address
        assert page.title(), address
        if page.locator("[data-frames], [data-moves]").count():
            page.locator(".piece").first.wait_for()
        return page.evaluate("document.documentElement.scrollWidth") > PHONE["width"]

    for_staff = furnish(staff)
    page.set_viewport_size(PHONE)
    assert list(filter(is_too_wide, FOR_VISITORS)) == []
    sign_in(staff)
    assert list(filter(is_too_wide, for_staff)) == []


def test_a_menu_is_used_by_keyboard(live_server, owner, page, sign_in):
    sign_in(owner)
    page.goto(f"{live_server.url}/matches/")
    opener = page.get_by_role("button", name="owner")
    first = page.get_by_role("link", name="Your bots and account")
    opener.press("Enter")
    page.keyboard.press("Tab")
    expect(first).to_be_focused()
    page.keyboard.press("Escape")
    expect(first).to_be_hidden()
    expect(opener).to_be_focused()
