import pytest

from tests.support.cast import GAME, active_version, finish, ladder_match
from tournaments.matches import api
from tournaments.matches.models import Match, SeatLog
from tournaments.players.accounts import house_player

FAULT = {"kind": "crash", "deal": 0, "leg": 1, "at": 3, "explanation": "It ended."}


@pytest.fixture
def played(ladder, owner, rival):
    """Three matches: the owner crashes against the rival, then each meets the house."""
    mine, theirs = active_version(owner), active_version(rival)
    house = active_version(house_player(), "greedy")
    first = finish(ladder_match(ladder, mine, theirs), 10, crashes={mine.pk: 1})
    SeatLog.objects.filter(seat__match=first).update(faults=[FAULT])
    others = [finish(ladder_match(ladder, each, house), 25) for each in (mine, theirs)]
    ladder_match(ladder, mine, house)
    return [match.pk for match in (first, *others)]


def listed(client, query=""):
    return [match["id"] for match in client.get(f"/api/v1/matches?{query}").json()["items"]]


@pytest.mark.parametrize("many_seats", [0, api.MANY_SEATS])
def test_finished_matches_are_listed_newest_first_and_filtered(
    played, client, monkeypatch, many_seats
):
    monkeypatch.setattr(api, "MANY_SEATS", many_seats)
    first, second, third = played
    assert listed(client) == listed(client, f"ladder={GAME}") == [third, second, first]
    assert listed(client, "bot=Owner/bot") == listed(client, "owner=owner") == [second, first]
    assert listed(client, f"bot=house:greedy&game={GAME}") == [third, second]
    assert listed(client, "owner=owner&faults=true") == [first]
    assert listed(client, "bot=rival/bot&faults=true") == []
    assert listed(client, "game=hungry-monkey") == listed(client, "tournament=cup") == []
    assert listed(client, "status=waiting") == [third + 1]
    assert client.get("/api/v1/matches?faults=true").status_code == 422
    assert "no bot 'owner/typo'" in client.get("/api/v1/matches?bot=owner/typo").json()["detail"]


def test_pages_keep_the_filter_and_are_not_moved_by_new_matches(played, client):
    page = client.get("/api/v1/matches?bot=owner/bot&limit=1").json()
    finish(Match.objects.get(status="waiting"), 25)
    last = client.get(page["next"]).json()
    assert [match["id"] for match in page["items"] + last["items"]] == [played[1], played[0]]
    assert last["next"] is None


def test_a_page_takes_a_fixed_number_of_queries(played, client, django_assert_num_queries):
    with django_assert_num_queries(3):  # the space, the matches and their seats
        assert len(listed(client)) == 3


def test_faults_are_for_the_owner_and_outlive_their_log(played, owner, rival, client_of):
    address = f"/api/v1/bots/{GAME}/owner/bot/faults"
    assert client_of(rival).get(address).status_code == 403
    fault = {"match": played[0], "version": 1, "counts": {"crash": 1}, "explained": [FAULT]}
    assert client_of(owner).get(address).json()["items"] == [fault]
    assert client_of(owner).get(f"{address}?version=2").json()["items"] == []
    SeatLog.objects.all().delete()
    assert client_of(owner).get(address).json()["items"] == [fault | {"explained": []}]


def test_a_held_match_is_hidden_even_from_its_own_players(played, owner, staff, client_of):
    Match.objects.filter(pk=played[0]).update(held=True)
    own = client_of(owner)
    for query in ("", "bot=owner/bot", "owner=owner&faults=true"):
        assert played[0] not in listed(own, query) + listed(client_of(staff), query)
    assert own.get(f"/api/v1/bots/{GAME}/owner/bot/faults").json()["items"] == []
    for route in ("", "/logs", "/records"):
        response = own.get(f"/api/v1/matches/{played[0]}{route}")
        assert response.json() == {"detail": "There is no such match."}
