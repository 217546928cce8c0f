"""The likely range of places and the games won, on every page and export."""

import csv

from tests.support.cast import GAME, active_version, finish, ladder_match
from tests.tournaments.ladders.driving import board, words
from tournaments.ladders.corrections import void_match
from tournaments.ladders.models import Ladder

PLACES = "rank", "best_rank", "worst_rank"


def entries(client, slug="short"):
    return {each["bot"]: each for each in client.get(f"/api/v1/ladders/{slug}").json()["entries"]}


def places(entry):
    return tuple(entry[name] for name in PLACES)


def short_ladder(deals):
    return Ladder.objects.create(slug="short", game=GAME, deals=deals)


def test_a_plainly_better_bot_is_first_from_its_first_match(greedy, owner, rival, client):
    ladder, version, _ = short_ladder(25), active_version(owner), active_version(rival)
    finish(ladder_match(ladder, version, greedy), 40)
    for is_fitted in False, True:
        if is_fitted:
            board(ladder)
        found = entries(client)
        assert list(map(places, found.values())) == [(None, 1, 1), (2, 2, 2), (None, None, None)]
        assert [each["score"] for each in found.values()] == [0.8, 0.2, None]
        assert found["owner/bot"]["high"] - found["owner/bot"]["low"] < 300

    sheet = client.get("/ladders/short/leaderboard.csv").content.decode("utf-8-sig")
    assert places(next(csv.DictReader(sheet.splitlines()))) == ("", "1", "1")
    (own,) = client.get(f"/api/v1/bots/{GAME}/house/greedy").json()["ratings"]
    assert places(own) == (2, 2, 2)
    assert "rank 2 " in words(client.get(greedy.bot.get_absolute_url()))
    page = words(client.get(version.bot.get_absolute_url()))
    assert "50 games, 80% won Its likely place is 1." in page


def test_two_newcomers_that_met_only_each_other_show_a_range_but_no_interval(
    greedy, owner, rival, client
):
    ladder, version = short_ladder(2), active_version(owner)
    finish(ladder_match(ladder, version, active_version(rival)), 3)
    board(ladder)
    assert places(entries(client)["owner/bot"]) == (None, 1, 3)
    for address, shown in ("/ladders/short/", "1–3"), (version.bot.get_absolute_url(), "1 to 3"):
        page = words(client.get(address))
        assert shown in page
        assert "±" not in page


def test_a_void_match_leaves_the_games_won(long_ladder, greedy, owner, staff, client):
    version = active_version(owner)
    finish(ladder_match(long_ladder, version, greedy), 600)
    void_match(finish(ladder_match(long_ladder, version, greedy), 900), "Thrown", staff)
    board(long_ladder)
    assert entries(client, "long")["owner/bot"]["score"] == 0.6
