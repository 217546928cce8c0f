import pytest

from engine.records import verify_lines
from tests.support.cast import active_version, ladder_match
from tournaments.ladders.models import RatingChange
from tournaments.ladders.tasks import play_ladder_match

CRASHES = "raise SystemExit('out of ideas')"


@pytest.fixture
def play(ladder, owner, rival):
    def play(own_code=None, rival_code=None):
        ladder.deals = 4
        versions = active_version(owner, code=own_code), active_version(rival, code=rival_code)
        match = ladder_match(ladder, *versions)
        play_ladder_match(match.pk)
        match.refresh_from_db()
        return match

    return play


def test_a_match_keeps_scores_and_records_that_verify(play, client):
    match = play()
    answer = client.get(f"/api/v1/matches/{match.pk}").json()
    assert answer["status"] == "done"
    assert sum(seat["score"] for seat in answer["seats"]) == pytest.approx(1)
    verdict = verify_lines(client.get(f"/matches/{match.pk}/records.jsonl").text.splitlines())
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
