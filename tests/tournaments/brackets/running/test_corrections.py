import pytest

from engine.proof import verify_tournament
from tests.tournaments.brackets.playing import download, finish, last_name_wins, run, waiting
from tournaments.ladders.models import RatingChange
from tournaments.matches.models import Match
from tournaments.players.models import Player


def pairs(shown):
    return [sorted(bot[0] for bot in match["bots"]) for match in shown()["matches"]]


def test_a_replay_repairs_only_the_later_matches_whose_entrants_change(
    ladder, started, post, shown, client
):
    tournament = run(started(4, rated=True))
    first, second, final = shown()["matches"]
    effects = post("replay", match=first["id"], preview=True).json()["effects"]
    assert "Final, a/bot against b/bot is played again if its entrants then change." in effects
    assert shown()["status"] == "finished"

    post("replay", match=first["id"], reason="The host stalled.")
    assert (shown()["status"], shown()["seed"]) == ("running", None)
    [again] = waiting(run(tournament, rounds=0))
    assert again.seed == Match.objects.get(pk=first["id"]).seed
    run(tournament, last_name_wins)

    assert sorted(pairs(shown)) == [["a", "d"], ["b", "c"], ["b", "d"]]
    counted = {match["id"] for match in shown()["matches"]}
    assert counted & {first["id"], second["id"], final["id"]} == {second["id"]}
    assert set(RatingChange.objects.values_list("match", flat=True)) == counted
    assert set(Match.objects.done().values_list("pk", flat=True)) == counted
    assert "no longer counts" in client.get(f"/matches/{final['id']}/").text
    assert "The host stalled." in client.get("/tournaments/cup/").text
    verdict = verify_tournament(download(client, tournament))
    assert (verdict.bad, verdict.replays) == ([], 1)


def test_a_replay_with_the_same_winner_costs_no_other_match(started, post, shown):
    tournament = run(started(4))
    first, *others = shown()["matches"]
    post("replay", match=first["id"])
    assert "already" in post("replay", match=first["id"]).json()["detail"]
    assert run(tournament).status == "finished"
    assert shown()["matches"][1:] == others


def test_the_next_round_waits_for_a_replay(started, post, shown, client):
    tournament = run(started(4, format="swiss"), rounds=0)
    for match in waiting(tournament):
        finish(match)
    post("pause")
    run(tournament)
    post("replay", match=shown()["matches"][0]["id"])
    post("resume")
    assert len(waiting(run(tournament, rounds=0))) == 1
    run(tournament, last_name_wins)
    assert pairs(shown) == [["a", "c"], ["b", "d"], ["b", "c"], ["a", "d"]]
    assert verify_tournament(download(client, tournament)).bad == []


def test_a_disqualified_champion_lets_those_it_beat_back_in(
    started, shown, client, client_of, staff
):
    tournament = run(started(4))
    organiser, bot = client_of(staff), tournament.entrants.get(seed=1).bot_id
    address = f"/tournaments/cup/manage/entrants/{bot}/disqualify/"
    preview = organiser.get(address).text
    assert "Final, a/bot against b/bot is dropped." in preview
    assert "d/bot is back in" in preview
    assert shown()["status"] == "finished"
    organiser.post(address, {"reason": "<b>Copied</b>"})
    run(tournament)
    assert pairs(shown) == [["a", "d"], ["b", "c"], ["b", "d"]]
    assert ">DQ<" in client.get("/tournaments/cup/").text
    assert [row["rank"] for row in shown()["standings"] if row["bot"] == "a/bot"] == [None]
    entry = next(e for e in organiser.get("/api/v1/tournaments/cup/log").json() if e["effects"])
    assert (entry["actor"], entry["text"]) == ("staff", "Disqualified a/bot: <b>Copied</b>")
    assert "&lt;b&gt;Copied" in client.get("/tournaments/cup/").text
    assert verify_tournament(download(client, tournament)).bad == []


@pytest.mark.parametrize("format", ["swiss", "round-robin", "double-elimination"])
@pytest.mark.one_case_on_postgresql
def test_a_tournament_with_every_kind_of_correction_ends_and_verifies(
    started, post, shown, client, format
):
    tournament = run(started(6, format=format), rounds=1)
    assert post("replay", match=shown()["matches"][0]["id"]).status_code == 200
    assert post("withdraw", Player.objects.get(username="b"), bot="b/bot").status_code == 200
    run(tournament, last_name_wins, rounds=1)
    post("pause")
    assert post("disqualify", bot="f/bot").status_code == 200
    assert client.get("/tournaments/cup/").status_code == 200
    post("resume")
    assert run(tournament).status == "finished"
    assert verify_tournament(download(client, tournament)).bad == []


def test_a_tournament_that_everyone_leaves_ends(started, post, client):
    tournament = run(started(3), rounds=0)
    for name in "abc":
        post("withdraw", bot=f"{name}/bot")
    assert run(tournament).status == "finished"
    assert not Match.objects.exclude(status="cancelled").exists()
    assert client.get("/tournaments/cup/").status_code == 200
    assert verify_tournament(download(client, tournament)).bad == []


def test_a_player_cannot_withdraw_a_rival(started, post, owner):
    started(2)
    assert post("withdraw", owner, bot="a/bot").status_code == 403
