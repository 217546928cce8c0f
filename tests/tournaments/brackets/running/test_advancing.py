from threading import Barrier

import pytest
from django.db.models.functions import Now

from engine import formats
from engine.proof import verify_tournament
from tests.support.cast import GAME, active_version
from tests.support.threads import all_at_once
from tests.tournaments.brackets.playing import (
    advance_all,
    by_luck,
    download,
    finish,
    last_name_wins,
    run,
    waiting,
)
from tournaments.brackets.models import Advance
from tournaments.brackets.tasks import advance_tournament, play_tournament_match
from tournaments.jobs import messages
from tournaments.jobs.queues import MATCH_QUEUES, Queue
from tournaments.matches.models import Match
from tournaments.players.accounts import house_player


@pytest.mark.parametrize(
    ("entrants", "values", "matches"),
    [
        (5, {"format": "single-elimination", "third_place": True}, 5),
        (7, {"format": "double-elimination"}, 12),
        (5, {"format": "swiss", "rounds": 5}, 10),
        (4, {"format": "round-robin"}, 6),
        (6, {"format": "round-robin", "groups": 2, "qualifiers": 4}, 9),
    ],
)
@pytest.mark.one_case_on_postgresql
def test_a_tournament_runs_to_its_champion_and_its_download_verifies(
    started, shown, client, entrants, values, matches
):
    tournament = run(started(entrants, **values))
    assert shown()["status"] == "finished"
    assert (shown()["standings"][0]["rank"], shown()["standings"][0]["bot"]) == (1, "a/bot")
    assert len(shown()["matches"]) == matches
    verdict = verify_tournament(download(client, tournament), shown()["seed_hash"])
    assert (verdict.bad, verdict.matches) == ([], matches)
    assert "Champion" in client.get("/tournaments/cup/").text
    assert "a/bot" in client.get("/tournaments/cup/projector/").text
    assert not Advance.objects.exists()


def test_scores_stay_with_their_bots_however_a_big_table_is_seated(started, shown, client):
    tournament = run(started(7, format="swiss", table_size=4, rounds=2, qualifiers=4), by_luck)
    seatings = set()
    for match in shown()["matches"]:
        seats = client.get(f"/api/v1/matches/{match['id']}").json()["seats"]
        scores = dict(zip(match["bots"], match["scores"], strict=True))
        assert {seat["bot"]: seat["score"] for seat in seats} == pytest.approx(scores)
        seatings.add(tuple(match["bots"].index(seat["bot"]) for seat in seats))
    assert len(seatings) > 2
    assert verify_tournament(download(client, tournament)).bad == []


def test_a_gauntlet_gives_everyone_the_same_deals(started, shown, client):
    for name in ("greedy", "random"):
        active_version(house_player(), name)
    values = {"format": "gauntlet", "table_size": 3, "house_bots": ["greedy", "random"]}
    tournament = run(started(3, **values), by_luck)
    assert shown()["matches"][0]["bots"] == ["a/bot", "house:greedy", "house:greedy"]
    seeds = list(Match.objects.order_by("pk").values_list("seed", flat=True))
    assert seeds == [seeds[0]] * 3 + [seeds[3]] * 3
    assert seeds[0] != seeds[3]
    assert verify_tournament(download(client, tournament)).bad == []
    assert "greedy</abbr>" in client.get("/tournaments/cup/").text


def test_a_second_final_is_played_only_when_the_unbeaten_finalist_loses(started, shown):
    tournament = run(started(2, format="double-elimination"), rounds=1)
    run(tournament, last_name_wins)
    assert [match["name"] for match in shown()["matches"]][1:] == ["Grand final", "Second final"]
    assert shown()["standings"][0]["bot"] == "b/bot"


def test_finalists_that_always_tie_play_bounded_extra_deals_in_the_sandbox(
    set_up, post, owner, rival, shown, client
):
    code = (
        "import json, sys\n"
        "for line in sys.stdin:\n"
        "    if legal := json.loads(line).get('legal'):\n"
        "        print(json.dumps({'action': legal[-1]}), flush=True)\n"
    )
    tournament = set_up(seeding="hand")
    for player in (rival, owner):
        post("enter", bot=str(active_version(player, code=code).bot))
    post("start")
    advance_all()
    play_tournament_match(waiting(tournament)[0].pk)
    advance_all()
    match = Match.objects.get()
    assert (match.deals, match.read_tally().games) == (21, 42)
    assert [seat.score for seat in match.seats.all()] == [0.5, 0.5]
    assert shown()["standings"][0]["bot"] == "rival/bot"
    verdict = verify_tournament(download(client, tournament))
    assert (verdict.ok, verdict.bad) == (42, [])


def test_a_round_advanced_twice_at_once_gets_one_set_of_matches(
    transactional_db, started, monkeypatch
):
    tournament = started(8, format="swiss")
    Advance.objects.request(tournament.pk)
    both_have_planned, plan = Barrier(2, timeout=60), formats.plan

    def plan_in_step(state):
        step = plan(state)
        both_have_planned.wait()
        return step

    with monkeypatch.context() as patch:
        patch.setattr(formats, "plan", plan_in_step)
        all_at_once(advance_tournament, [*Advance.objects.values_list("pk", flat=True)] * 2)
    assert not Advance.objects.exclude(error="").exists()
    advance_all()
    assert (tournament.tables.count(), Match.objects.count()) == (4, 4)
    assert tournament.events.count() == 1


def test_results_that_arrive_together_each_count_once(transactional_db, ladder, started, client):
    tournament = started(8, format="swiss", rounds=1, rated=True)
    advance_all()
    for match in waiting(tournament):
        finish(match)
    all_at_once(advance_tournament, [*Advance.objects.values_list("pk", flat=True)])
    assert not Advance.objects.exclude(error="").exists()
    assert verify_tournament(download(client, run(tournament))).matches == 4
    assert {rating.matches for rating in ladder.ratings.all()} == {1}


def test_lost_messages_are_sent_again(transactional_db, started, redis):
    started(4)
    for model, queue, count in [(Advance, Queue.ROUNDS, 1), (Match, Queue.TOURNAMENTS, 2)]:
        redis.flushall()
        model.objects.update(due_at=Now())
        messages.sweep()
        assert messages.queue_length(queue) == count
        advance_all()


def test_tournaments_go_ahead_of_ladders():
    assert MATCH_QUEUES.index(Queue.ROUNDS) < MATCH_QUEUES.index(Queue.TOURNAMENTS)
    assert MATCH_QUEUES[-1] == Queue.LADDERS


def test_a_parked_match_is_shown_to_staff_who_can_try_it_again(
    started, client, client_of, staff, post, shown
):
    tournament = run(started(2), rounds=0)
    Match.objects.update(status="parked", error="HostError: the disk is full")
    organiser = client_of(staff)
    assert "Needs you" in organiser.get("/").text
    assert "the disk is full" in organiser.get("/tournaments/cup/manage/").text
    assert "the disk is full" in organiser.get("/api/v1/tournaments/cup").json()["problems"][0]
    public = client.get("/tournaments/cup/").text
    assert "waits for the organiser" in public
    assert "disk" not in public + str(shown())
    post("retry")
    assert run(tournament).status == "finished"


def test_a_pause_lets_no_match_begin_until_it_is_over(started, post, shown):
    tournament = run(started(4), rounds=0)
    finish(waiting(tournament)[0])
    assert post("pause").json()["status"] == "paused"
    assert waiting(run(tournament)) == []
    assert len(shown()["matches"]) == 1
    post("resume")
    assert run(tournament).status == "finished"
    assert len(shown()["matches"]) == 3


def test_a_cancelled_tournament_keeps_its_results_and_plays_no_more(started, post, shown, client):
    tournament = run(started(4), rounds=1)
    post("cancel")
    assert waiting(run(tournament)) == []
    assert (shown()["status"], len(shown()["matches"])) == ("cancelled", 2)
    assert "cannot be resumed" in post("resume").json()["detail"]
    assert "Champion" not in client.get("/tournaments/cup/").text


def test_a_rated_tournament_rates_only_tables_of_its_ladders_size(ladder, started):
    run(started(7, format="swiss", table_size=4, rounds=1, rated=True), by_luck)
    rated = {match.seats.count(): match.ladder for match in Match.objects.all()}
    assert (rated[3], rated[4].slug) == (None, f"{GAME}-4")
