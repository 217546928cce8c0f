from types import SimpleNamespace

import pytest
from celery.signals import worker_init

from engine.records import verify_lines
from tests.engine.referee.cpus import pretend_host
from tests.support.cast import active_version, ladder_match
from tests.tournaments.matches.talker import TALKER
from tournaments.celery import app
from tournaments.jobs.leases import claim
from tournaments.ladders.models import RatingChange
from tournaments.ladders.tasks import play_ladder_match
from tournaments.matches import playing
from tournaments.matches.models import Match, SeatLog

CRASHES = "raise SystemExit('out of ideas')"


def test_a_match_keeps_scores_and_records_that_verify(play, client):
    match = play()
    answer = client.get(f"/api/v1/matches/{match.pk}").json()
    assert answer["status"] == "done"
    assert sum(seat["score"] for seat in answer["seats"]) == pytest.approx(1)
    verdict = verify_lines(client.get(f"/matches/{match.pk}/records.jsonl").getvalue().splitlines())
    assert (verdict.ok, verdict.bad) == (8, [])


def test_a_match_delivered_twice_is_rated_once(play):
    match = play()
    play_ladder_match(match.pk)
    assert RatingChange.objects.count() == 2
    assert {rating.matches for rating in match.ladder.ratings.all()} == {1}


def test_a_bot_that_crashes_loses_and_its_owner_learns_why(play, owner, client_of):
    match = play(own_code=CRASHES)
    seats = match.seats.values_list("score", "faults", "forfeits")
    assert list(seats) == [(0, {"crash": 6}, 2), (1, {}, 0)]
    assert "out of ideas" in client_of(owner).get(match.get_absolute_url()).text


def test_a_result_is_stored_when_all_bots_crash(play):
    match = play(CRASHES, CRASHES)
    assert match.status == "done"
    assert [seat.score for seat in match.seats.all()] == [0.5, 0.5]


def test_extra_deals_keep_their_notes_too(ladder, owner, rival):
    ladder.deals = 1
    match = ladder_match(ladder, active_version(owner, code=TALKER), active_version(rival))
    playing.play(claim(Match, match.pk), lambda _: None, lambda ranks: int(len(ranks) < 2))
    moves = SeatLog.objects.get(seat__match=match, seat__number=0).read_moves()
    assert {(move.deal, move.leg) for move in moves} == {(0, 0), (0, 1), (1, 0), (1, 1)}


@pytest.mark.parametrize(
    ("processes", "cpus"), [(1, [None]), (2, [4, 6]), (5, [4, 6, 5, 7, 4])], ids=str
)
def test_a_pool_that_covers_every_core_gives_each_match_its_own(
    monkeypatch, tmp_path, processes, cpus
):
    pretend_host(monkeypatch, tmp_path, cores=[[4, 5], [6, 7]])
    monkeypatch.setitem(app.conf, "worker_concurrency", None)
    assert playing._note_pool_size in [receiver() for _, receiver in worker_init.receivers]
    playing._note_pool_size(SimpleNamespace(concurrency=processes))
    indexes = iter(range(processes))
    monkeypatch.setattr(playing, "current_process_index", lambda base: next(indexes))
    assert [playing._own_core() for _ in range(processes)] == cpus
