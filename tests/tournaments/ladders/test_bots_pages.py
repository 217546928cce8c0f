"""What a bot's page and "Your bots" say of a bot, whatever has become of it."""

import re

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from tests.support.cast import GAME, active_version, finish, ladder_match, program
from tests.tournaments.ladders.driving import board, words
from tournaments.erasure.deletion import delete_account
from tournaments.ladders import corrections
from tournaments.ladders.disqualified import is_disqualified
from tournaments.ladders.reactivation import reactivate
from tournaments.ladders.views import bots
from tournaments.submissions.checks import record_verdict
from tournaments.submissions.models import Version
from tournaments.submissions.retiring import delete_sources, retire_bot
from tournaments.submissions.uploads import submit

pytestmark = pytest.mark.sqlite_only

BOT = f"/bots/{GAME}/owner/bot/"


@pytest.fixture
def rated(long_ladder, owner, greedy):
    """It is first, at 1570."""
    version = active_version(owner)
    finish(ladder_match(long_ladder, version, greedy), 600)
    board(long_ladder)
    return version


def rejected_version(owner):
    record_verdict(version := submit(owner, GAME, "bot", program()), reason="crash: No.", log="")
    return version


@pytest.mark.parametrize("fate", ["retired", "source deleted", "account deleted"])
def test_a_bot_that_has_left_keeps_its_record(rated, long_ladder, owner, client, fate):
    active_version(owner)  # it never played, so it has no record to show
    board(long_ladder)
    if fate == "account deleted":
        delete_account(owner)
    else:
        retire_bot(rated.bot, owner)
    board(long_ladder)
    if fate == "source deleted":
        delete_sources(owner, [rated])

    address = Version.objects.get(pk=rated.pk).bot.get_absolute_url()
    page = words(client.get(address))
    assert ("Deleted. Its owner" if fate == "account deleted" else "Retired. Its owner") in page
    assert re.search(r"inactive 1570 ± \d+ Version 1: 1 match, 1,000 games", page)
    assert f"Version 1 {'deleted' if fate == 'source deleted' else 'retired'} 1570 1 " in page
    assert "house:greedy v1 1500 1,000 60.0%" in page
    assert "rank 1" not in page

    answer = client.get(f"/api/v1{address[:-1]}").json()
    (past,) = answer["past_ratings"]
    assert (answer["ratings"], past["rank"], round(past["elo"])) == ([], None, 1570)
    assert client.get(f"/api/v1{address}ladders/long/rivals").json()[0]["games"] == 1000


def test_your_bots_tells_of_the_version_that_plays(rated, long_ladder, owner, client_of):
    def row():
        board(long_ladder)
        return words(browser.get("/account/")).split("botCheeky Monkey ")[1]

    browser = client_of(owner)
    assert row().startswith("playing version&nbsp;1 2 seats: 1570 rank 1 ")
    rejected_version(owner)
    assert row().startswith(
        "playing version&nbsp;1 Your last upload, version&nbsp;2, was rejected. 2 seats: 1570 rank"
    )
    active_version(owner)
    assert row().startswith("playing version&nbsp;3 2 seats: no Elo provisional ")
    rated.refresh_from_db()
    reactivate(rated, owner)
    assert row().startswith("playing version&nbsp;1 2 seats: 1570 provisional ")
    assert "Retire…" in row()
    retire_bot(rated.bot, owner)
    assert "retired 2 seats: 1570 inactive " in words(browser.get("/account/"))  # at once
    assert row().startswith("retired 2 seats: 1570 inactive ")
    assert "Retire…" not in row()


def test_your_bots_takes_as_many_queries_for_many_as_for_few(rated, long_ladder, owner, client_of):
    def queries():
        board(long_ladder)
        with CaptureQueriesContext(connection) as made:
            browser.get("/account/")
        return len(made)

    browser = client_of(owner)
    few = queries()
    for name in ("second", "third"):
        active_version(owner, name), active_version(owner, name)
    assert queries() == few


@pytest.mark.parametrize(
    ("back", "address"),
    [("account", "/account/"), ("limits", "/limits/"), ("bot", BOT), ("//elsewhere", BOT)],
)
def test_retiring_asks_first_and_goes_back_to_its_page(owner, client_of, back, address):
    bot, browser = active_version(owner).bot, client_of(owner)
    assert f'action="{BOT}retire/"' in browser.get(address).text
    assert "Retire owner/bot?" in browser.post(f"{BOT}retire/", {"back": back}).text
    bot.refresh_from_db()
    assert not bot.retired
    for _ in range(2):
        assert browser.post(f"{BOT}retire/", {"back": back, "confirmed": "yes"}).url == address
    bot.refresh_from_db()
    assert bot.retired


def test_deleting_source_asks_first(owner, client_of):
    version, browser = rejected_version(owner), client_of(owner)
    asked = browser.post("/limits/delete-sources/", {"versions": [version.pk]})
    assert "The code of owner/bot v1 is then gone for good." in asked.text
    assert Version.objects.get().status == "rejected"
    browser.post("/limits/delete-sources/", {"versions": [version.pk], "confirmed": "yes"})
    assert Version.objects.get().status == "deleted"


def test_the_active_versions_faults_show_on_every_page_of_versions(
    long_ladder, owner, greedy, client_of, monkeypatch
):
    monkeypatch.setattr(bots, "VERSIONS", 1)
    version = active_version(owner)
    finish(ladder_match(long_ladder, version, greedy), 500, crashes={version.pk: 3})
    rejected_version(owner)
    for page in (1, 2):
        assert client_of(owner).get(f"{BOT}?versions={page}").text.count("3 × crash") == 1


def test_an_owners_copy_of_a_disqualified_bot_is_disqualified(
    long_ladder, owner, rival, staff, client_of
):
    cheat, copy = (active_version(owner, name, code="# cheat") for name in ("bot", "copy"))
    honest, anothers = active_version(owner, "honest"), active_version(rival, code="# cheat")
    corrections.disqualify(cheat.bot, "Cheating.", staff)
    board(long_ladder)
    assert set(Version.objects.filter(is_disqualified())) == {cheat, copy}
    assert words(client_of(owner).get("/account/")).count(" disqualified ") == 2
    for version in (cheat, copy, honest, anothers):
        page, barred = (
            client_of(staff).get(version.bot.get_absolute_url()),
            version in (cheat, copy),
        )
        assert ("Disqualified." in page.text) == barred
        verdict = client_of(staff).get(version.get_absolute_url())
        assert verdict.context["is_disqualified"] == barred
        assert ('id="play"' in page.text) == ('id="challenge"' in page.text) == (not barred)
