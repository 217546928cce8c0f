"""A live page says when it can no longer be trusted."""

import pytest
from django.contrib.sessions.models import Session
from playwright.sync_api import expect

pytestmark = pytest.mark.sqlite_only


@pytest.fixture
def page(browser):
    """Unlike the usual page, it may report failed requests."""
    with browser.new_context() as context:
        page = context.new_page()
        page.clock.install()
        yield page


@pytest.mark.parametrize(
    "fail", [lambda route: route.abort(), lambda route: route.fulfill(status=502)]
)
def test_the_operations_page_says_when_the_arena_has_stopped(
    live_server, page, sign_in, staff, fail
):
    sign_in(staff)
    page.goto(address := f"{live_server.url}/operations/")
    warning = page.get_by_text("This page is out of date.")
    expect(warning).to_be_hidden()
    page.route(address, fail)
    page.clock.run_for(5000)
    expect(warning).to_be_visible()
    page.unroute(address)
    page.clock.run_for(5000)
    expect(warning).to_be_hidden()


@pytest.mark.parametrize(("path", "is_stale"), [("/operations/", True), ("/tournaments/", False)])
def test_a_live_page_says_when_its_reader_is_signed_out(
    live_server, page, sign_in, staff, path, is_stale
):
    sign_in(staff)
    page.goto(live_server.url + path)
    before = page.inner_text("#live")
    Session.objects.all().delete()
    page.clock.run_for(10_000)
    link = page.get_by_role("link", name="Sign in again")
    expect(link).to_be_visible()
    assert link.get_attribute("href") == f"/accounts/login/?next={path}"
    assert page.is_visible("#stale") == is_stale
    assert not is_stale or page.inner_text("#live") == before
