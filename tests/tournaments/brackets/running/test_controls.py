"""A control acts once, and one that cannot be undone asks first."""

import pytest

from tests.tournaments.brackets.playing import run

DO = "/tournaments/cup/manage/do"


@pytest.mark.parametrize("page", ["manage", "projector"])
def test_two_tabs_reveal_one_round(started, client_of, staff, page):
    tournament, organiser = run(started(8, hold=True)), client_of(staff)
    assert 'name="round" value="1"' in organiser.get(f"/tournaments/cup/{page}/").text
    for _ in range(2):
        answer = organiser.post(f"{DO}/reveal/", {"round": 1, "from": page}, follow=True)
    assert "Nothing was revealed: the next round is 2, not 1." in answer.text
    assert "Reveal round 2" in answer.text
    assert run(tournament).shown_round == 1


@pytest.mark.parametrize("round", ["2", "x", "9" * 30])
def test_revealing_everything_from_another_round_does_nothing(started, client_of, staff, round):
    tournament = run(started(2, hold=True))
    client_of(staff).post(f"{DO}/reveal-all/", {"round": round, "confirmed": "yes"})
    assert run(tournament).is_holding


def test_a_repeated_api_call_that_names_its_round_reveals_it_once(started, post):
    tournament = run(started(4, hold=True))
    assert [post("reveal?round=1").status_code for _ in range(2)] == [200, 422]
    assert run(tournament).shown_round == 1


@pytest.mark.parametrize("action", ["start", "start-without-waiting", "cancel", "reveal-all"])
def test_what_cannot_be_undone_asks_first_and_acts_once(set_up, client_of, staff, action):
    tournament, organiser = set_up(2, hold=True), client_of(staff)
    before = tournament.log.count()
    assert 'name="confirmed"' in organiser.post(f"{DO}/{action}/").text
    assert tournament.log.count() == before

    organiser.post(f"{DO}/{action}/", {"confirmed": "yes"})
    after = tournament.log.count()
    assert after > before
    assert "notice error" in organiser.post(f"{DO}/{action}/", follow=True).text
    assert tournament.log.count() == after
