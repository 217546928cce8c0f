"""Pages, the API and exports agree on which results no longer count."""

import re

import pytest

from engine.proof import verify_tournament
from tests.support.cast import active_version
from tests.tournaments.brackets.playing import download, run
from tournaments.brackets.models import Tournament
from tournaments.erasure.deletion import delete_account
from tournaments.players.accounts import house_player
from tournaments.players.models import Player


def results(client, match):
    rows = client.get("/tournaments/cup/results.json").json()
    return {row["bot"]: (row["score"], row["void"]) for row in rows if row["match"] == match["id"]}


def first_match_of(shown, bot):
    return next(one for one in shown()["matches"] if bot in one["bots"] + one["not_counted"])


@pytest.mark.parametrize("format", ["single-elimination", "round-robin"])
@pytest.mark.one_case_on_postgresql
def test_a_match_against_a_disqualified_bot_is_nobodys_win(started, post, shown, client, format):
    tournament = run(started(4, format=format))
    post("disqualify", bot="a/bot")
    run(tournament)

    match = first_match_of(shown, "a/bot")
    assert (match["void"], match["scores"], match["not_counted"]) == (True, None, ["a/bot"])
    assert results(client, match) == {"a/bot": (None, True), "d/bot": (None, True)}
    page = client.get("/tournaments/cup/?round=1").text
    assert re.search(r"<li>d/bot</li><li><s [^>]*>a/bot</s></li>.*?>void<", page, re.DOTALL)
    if format == "single-elimination":
        assert "d/bot</span><span>w/o<" in page
    assert "this match is void" in client.get(f"/matches/{match['id']}/").text


def test_a_bigger_table_is_scored_among_those_who_count(started, post, shown, client):
    tournament = run(started(3, table_size=3), lambda names: ["c/bot"])
    post("disqualify", bot="a/bot")
    run(tournament)
    [match] = shown()["matches"]
    assert (match["bots"], match["scores"], match["void"]) == (["b/bot", "c/bot"], [1, 0], False)
    assert results(client, match) == {
        "a/bot": (None, True),
        "b/bot": (1, False),
        "c/bot": (0, False),
    }
    assert "b/bot</span><span>100%<" in client.get("/tournaments/cup/").text


def test_a_disqualified_bots_gauntlet_match_is_no_win_for_the_house(started, post, shown):
    active_version(house_player(), "greedy")
    run(started(2, format="gauntlet", table_size=3, house_bots=["greedy"]))
    post("disqualify", bot="a/bot")
    assert [match["void"] for match in shown()["matches"]] == [True, False]


def test_the_first_stage_stands_after_a_disqualification_in_the_knockout(started, post, shown):
    tournament = run(started(3, format="round-robin", qualifiers=2))
    post("disqualify", bot="a/bot")
    run(tournament)
    assert [match["void"] for match in shown()["matches"]] == [False, False, False, True]


def test_a_deleted_accounts_round_robin_matches_count_for_nobody(started, shown, client):
    tournament = run(started(4, format="round-robin"), rounds=1)
    delete_account(Player.objects.get(username="d"))
    run(tournament)
    table = [(row["played"], row["score"], row["status"]) for row in shown()["standings"]]
    assert table == [
        (2, 1, "champion"),
        (2, 0.5, "finished"),
        (2, 0, "finished"),
        (1, 0, "withdrawn"),
    ]
    assert first_match_of(shown, "a/bot")["void"]
    assert "count for no other entrant" in client.get("/tournaments/cup/").text
    assert verify_tournament(download(client, tournament)).bad == []


def test_under_the_first_rules_a_withdrawal_voids_nothing(started, post, shown):
    tournament = run(started(4, format="round-robin"), rounds=1)
    Tournament.objects.update(rules=1)
    post("withdraw", bot="d/bot")
    run(tournament)
    assert not any(match["void"] for match in shown()["matches"])


def test_the_final_standings_of_two_stages_show_draws(started, client):
    tournament = run(started(2, format="round-robin", qualifiers=2), lambda names: names, rounds=1)
    run(tournament)
    final_standings = client.get("/tournaments/cup/").text.split("Final standings")[1]
    assert re.findall(r">(\d–\d–\d)<", final_standings) == ["1–1–0", "0–1–1"]
