"""The projector can be read from the back of a room, and says when it cannot be trusted."""

import pytest
from django.contrib.auth.models import AnonymousUser
from django.contrib.sessions.models import Session
from playwright.sync_api import expect

from tests.tournaments.brackets.playing import run
from tournaments.brackets.models import Tournament
from tournaments.brackets.reports.projector import screen_for
from tournaments.brackets.reports.report import TournamentReport

pytestmark = pytest.mark.sqlite_only

SMALLEST_NAME = """() => Math.min(...[...document.querySelectorAll(".seat .bot")].map((name) =>
    parseFloat(getComputedStyle(name).fontSize) * name.closest("svg").getScreenCTM().a))"""


@pytest.fixture
def page(browser):
    """Unlike the usual page, it may report failed requests."""
    with browser.new_context(viewport={"width": 1280, "height": 720}) as context:
        page = context.new_page()
        page.clock.install()
        yield page


def test_each_round_of_a_double_elimination_of_15_is_shown_in_large_type(
    live_server, page, started
):
    tournament = run(started(15, format="double-elimination", hold=True))
    for round in range(tournament.round + 1):
        Tournament.objects.update(shown_round=round)
        report = TournamentReport(Tournament.objects.get(), AnonymousUser())
        drawn = {box.match_id for box in screen_for(report).bracket.boxes}
        assert drawn >= {fixture.match_id for fixture in report.rounds.get(round, [])} - {None}
        if round in (1, 2, tournament.round):  # the tallest drawings, and the one below a champion
            page.goto(f"{live_server.url}/tournaments/cup/projector/")
            assert page.evaluate(SMALLEST_NAME) >= 18
            expect(page.locator(".bracket")).to_be_in_viewport(ratio=1)


@pytest.fixture
def reveal(live_server, page, sign_in, staff, started):
    """The projector's button, with two rounds held back."""
    run(started(4, hold=True))
    sign_in(staff)
    page.goto(f"{live_server.url}/tournaments/cup/projector/")
    return page.locator("#reveal")


def test_the_second_click_of_a_double_click_does_not_reveal_the_next_round(page, reveal):
    reveal.hover()
    page.mouse.down()
    page.mouse.up()
    expect(reveal).to_have_text("Reveal round 2")
    sent = []
    page.on("request", lambda request: sent.append(request.method))
    page.mouse.down(click_count=2)
    page.mouse.up(click_count=2)
    page.reload()
    assert "POST" not in sent
    assert Tournament.objects.get().shown_round == 1


def test_a_reveal_says_that_the_organiser_is_signed_out(page, reveal):
    Session.objects.all().delete()
    reveal.click()
    expect(page.get_by_role("link", name="Sign in again")).to_be_in_viewport()
    expect(page.locator(".bracket")).to_be_in_viewport(ratio=1)


def test_a_reveal_says_that_the_arena_is_gone_and_works_once_it_is_back(page, reveal):
    page.route("**/reveal/", lambda route: route.abort())
    reveal.click()
    expect(page.get_by_text("That button did not work.")).to_be_in_viewport()
    page.unroute("**/reveal/")
    reveal.click()
    expect(reveal).to_have_text("Reveal round 2")


@pytest.mark.parametrize("address", ["", "projector/"])
def test_an_open_page_drops_a_champion_who_is_disqualified(
    live_server, page, started, post, address
):
    tournament = run(started(2))
    page.goto(f"{live_server.url}/tournaments/cup/{address}")
    expect(page.locator(".champion")).to_contain_text("a/bot")
    post("disqualify", bot="a/bot")
    run(tournament)
    page.clock.run_for(10_000)
    expect(page.locator(".champion")).to_contain_text("b/bot")


def test_the_projector_says_who_has_left_and_that_there_is_no_champion(client, started, post):
    tournament = run(started(4, format="round-robin"), rounds=1)
    post("withdraw", bot="a/bot")
    assert client.get("/tournaments/cup/projector/").text.count(">withdrawn<") == 1
    for name in "bcd":
        post("disqualify", bot=f"{name}/bot")
    run(tournament)
    shown = client.get("/tournaments/cup/projector/").text
    assert shown.count(">disqualified<") == 3
    assert "There is no champion" in shown
