"""A leaderboard's page, CSV, JSON and command say the same."""

import csv
import re

import pytest
from typer import Typer
from typer.testing import CliRunner

from tests.support.cast import active_version, finish, ladder_match
from tests.tournaments.ladders.driving import board, words
from tournaments.cli.leaderboard import leaderboard


def rows_of(response):
    return list(csv.DictReader(response.content.decode("utf-8-sig").splitlines()))


@pytest.mark.parametrize("search", ["owner", "house:gr", "a&b"])
def test_a_searchs_downloads_hold_what_it_found(long_ladder, owner, rival, greedy, client, search):
    finish(ladder_match(long_ladder, active_version(owner), active_version(rival)), 600)
    board(long_ladder)
    page = client.get("/ladders/long/", {"q": search})
    found = [str(entry.version.bot) for entry, _ in page.context["rows"]]
    as_csv, as_json = re.findall(r'href="([^"]+)">(?:CSV|JSON)<', page.text)
    assert len(found) == (search != "a&b")
    assert [row["bot"] for row in rows_of(client.get(as_csv))] == found
    assert [entry["bot"] for entry in client.get(as_json).json()["entries"]] == found


def test_before_any_match_only_the_anchor_has_an_elo(
    live_server, long_ladder, owner, greedy, client
):
    new = active_version(owner)
    board(long_ladder)
    page = words(client.get("/ladders/long/"))
    assert "1 house:greedy v1 1500 fixed" in page
    assert re.search("– owner/bot v1 provisional rank in about .* seconds – – – 0", page)
    assert "Version 1 active 1500 0" in words(client.get(greedy.bot.get_absolute_url()))

    rows = rows_of(client.get("/ladders/long/leaderboard.csv"))
    assert [(row["elo"], row["low"], row["high"]) for row in rows] == [("1500.0",) * 3, ("",) * 3]
    entries = client.get("/api/v1/ladders/long").json()["entries"]
    assert [entry["rated"] for entry in entries] == [True, False]
    (rating,) = client.get(f"/api/v1{new.bot.get_absolute_url()[:-1]}").json()["ratings"]
    assert not rating["rated"]

    (command := Typer()).command()(leaderboard)
    printed = CliRunner().invoke(command, ["long"], env={"ARENA_URL": live_server.url}).stdout
    assert "1 1 house:greedy 1500 fixed 0 provisional owner/bot 0" in " ".join(printed.split())
