import csv
import re
from datetime import timedelta
from random import Random

import pytest
from django.db import connection
from django.db.models import F
from django.test.utils import CaptureQueriesContext

from tests.support.cast import GAME, active_version, finish, ladder_match
from tests.support.crowd import crowded_ladder, rank_all
from tests.tournaments.ladders.driving import board, play, words
from tournaments.ladders.drawing import bar_scale
from tournaments.ladders.leaderboard import leaderboard
from tournaments.ladders.lifecycle import close_ladder
from tournaments.ladders.models import Rating, Snapshot
from tournaments.ladders.roster import enter_new_versions
from tournaments.ladders.views import leaderboards


@pytest.fixture
def field(long_ladder, greedy, entrants):
    """Best first. They are well known against each other, but not against the anchor."""
    first, second, third = versions = entrants(3)
    finish(ladder_match(long_ladder, third, greedy), 700)
    for _ in range(3):
        finish(ladder_match(long_ladder, first, second), 530)
        finish(ladder_match(long_ladder, second, third), 501)
    board(long_ladder)
    return versions


def test_neighbours_are_judged_on_their_difference_not_on_overlapping_bars(long_ladder, field):
    first, second, third, greedy = leaderboard(long_ladder)
    assert second.rating.high > first.rating.low
    assert [entry.close_to_above for entry in (first, second, third, greedy)] == [0, 0, 1, 0]


def test_pages_and_searches_keep_the_ranks_of_the_whole(long_ladder, field, client, monkeypatch):
    whole = list(leaderboard(long_ladder))
    assert leaderboard(long_ladder)[2:] == whole[2:]
    assert list(leaderboard(long_ladder, str(field[2].bot).upper())) == [whole[2]]
    assert list(leaderboard(long_ladder, "house:gree")) == [whole[3]]
    assert list(leaderboard(long_ladder, "%")) == []

    monkeypatch.setattr(leaderboards, "PAGE_SIZE", 2)
    assert 'href="?q=player&amp;page=2"' in client.get("/ladders/long/?q=player").text
    for page in ("2", "99"):
        text = words(client.get(f"/ladders/long/?q=player&page={page}"))
        assert f"3 ≈ 2–3 {field[2].bot}" in text
        assert str(field[0].bot) not in text
    assert "“&lt;i&gt;”" in client.get("/ladders/long/?q=<i>&page=x").text


def test_ties_and_copies_keep_their_ranks_wherever_a_page_begins(db):
    rank_all(ladder := crowded_ladder(GAME, 7, Random(1)))
    ratings = list(ladder.ratings.order_by("pk"))
    for rating, elo in zip(ratings, [1700, 1700, 1600, 1600, 1595, 1500, 1400], strict=True):
        rating.with_copies.update(elo=elo)
    ratings[1].with_copies.update(original=ratings[0].original)
    whole = list(leaderboard(ladder))
    assert [entry.rank for entry in whole] == [1, 1, 2, 2, 4, 5, 6]
    assert [leaderboard(ladder)[index] for index in range(7)] == whole


def test_a_version_with_no_games_comes_last_with_no_elo(long_ladder, owner, rival, greedy, client):
    unplayed, weak = active_version(owner), active_version(rival)
    finish(ladder_match(long_ladder, weak, greedy), 240)
    assert list(board(long_ladder)) == [greedy, weak, unplayed]
    assert re.search("– owner/bot v1 provisional .*– – – 0", words(client.get("/ladders/long/")))
    assert "No Elo yet" in client.get(unplayed.bot.get_absolute_url()).text
    assert "owner/bot" not in words(client.get("/"))


def test_the_anchor_is_ranked_before_any_game_or_fit(long_ladder, greedy, client):
    for begin in enter_new_versions, close_ladder:
        begin(long_ladder)
        assert "1 house:greedy v1 1500 fixed" in words(client.get("/ladders/long/"))


def test_the_trend_is_the_bots_gain_in_a_day(long_ladder, owner, greedy):
    for wins, age in [(400, 3), (500, 2), (550, 0), (640, 0)]:
        version = active_version(owner)
        finish(ladder_match(long_ladder, version, greedy), wins)
        entry = board(long_ladder)[version]
        Snapshot.objects.filter(number=version.number).update(at=F("at") - timedelta(days=age))
    assert entry.trend == pytest.approx(100, abs=1)


def test_the_spreadsheet_and_the_json_agree_and_are_whole(field, client, monkeypatch):
    monkeypatch.setattr(leaderboards, "PAGE_SIZE", 2)
    entries = client.get("/api/v1/ladders/long").json()["entries"]
    download = client.get("/ladders/long/leaderboard.csv").content.decode("utf-8-sig")
    rows = list(csv.DictReader(download.splitlines()))
    assert [entry["rank"] for entry in entries] == [1, 2, 3, 4]
    for entry, row in zip(entries, rows, strict=True):
        assert entry.pop("alias") is None  # the spreadsheet has it only where there are aliases
        assert list(entry) == list(row)
        assert (row["bot"], row["language"], row["status"]) == (entry["bot"], "python", "ranked")
        assert float(row["low"]) == round(entry["low"], 1)


def test_a_bot_far_behind_does_not_squeeze_the_other_bars():
    elos = [1620, 1600, 1580, 1550, 1520, 700]
    ratings = [Rating(elo=elo, margin=10, imprecise=False) for elo in elos]
    best, *_, last = map(bar_scale(ratings).bar, ratings)
    assert best.width > 15
    assert (best.off_scale, last.off_scale, last.width) == (False, True, 0)


def test_the_bot_page_compares_versions_and_rivals(long_ladder, owner, rival, greedy, client):
    finish(ladder_match(long_ladder, active_version(owner), greedy), 600)
    board(long_ladder)
    active_version(owner)  # it never played, so it is not the one to beat
    board(long_ladder)
    version, other = active_version(owner), active_version(rival)
    finish(ladder_match(long_ladder, version, greedy), 610)
    finish(ladder_match(long_ladder, other, version), 250)
    chance = board(long_ladder)[version].rating.chance_better
    response = client.get(version.bot.get_absolute_url())
    page = words(response)
    assert 0.6 < chance < 0.9
    assert f"{chance:.0%} chance that it is better than version 1." in page
    assert "rank 1 " in page
    assert "Version 1 retired 1570" in page
    assert "house:greedy v1 1500 1,000 61.0% 61.0% rival/bot v1 1387 1,000 75.0% 75.0%" in page
    assert [segment.number for segment in response.context["chart"].segments] == [1, 3]
    assert "Go back" not in page


@pytest.mark.parametrize(
    "address", ["/", "/ladders/long/", "/api/v1/ladders/long", f"/bots/{GAME}/owner/bot/"]
)
def test_a_page_takes_as_many_queries_for_many_bots_as_for_few(
    long_ladder, owner, entrants, client_of, rng, address
):
    def queries_with_more(count):
        for other in entrants(count):
            play(long_ladder, [active_version(owner), other], rng)
        board(long_ladder)
        with CaptureQueriesContext(connection) as queries:
            assert client.get(address).status_code == 200
        return len(queries)

    client = client_of(owner)
    entrants(1)  # it never plays, so there is always a wait to estimate
    assert queries_with_more(1) == queries_with_more(3)
