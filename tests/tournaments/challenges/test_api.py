import pytest

from tests.support.cast import GAME, active_version, program
from tournaments.ladders.models import Ladder
from tournaments.matches.models import Match
from tournaments.players.accounts import house_player
from tournaments.submissions.uploads import submit


def seated():
    return [str(seat.version) for seat in Match.objects.get().seats.all()]


@pytest.fixture
def post(owner, rival, client_of):
    for player in (owner, owner, rival, rival, house_player()):
        active_version(player)
    submit(owner, GAME, "unchecked", program())
    client = client_of(owner)

    def post(**changes):
        asked = {"game": GAME, "bot": "bot", "rival": "rival/bot", **changes}
        return client.post("/api/v1/challenges", asked, "application/json")

    return post


@pytest.mark.parametrize(
    ("changes", "versions"),
    [
        ({"rival": "house:bot"}, ["owner/bot v2", "house:bot v1"]),
        ({"version": 1}, ["owner/bot v1", "rival/bot v2"]),
        ({"rival": "bot", "rival_version": 1}, ["owner/bot v2", "owner/bot v1"]),
    ],
)
def test_the_api_seats_the_versions_asked_for(post, changes, versions):
    response = post(**changes)
    assert response.status_code == 201
    assert response.json()["page"] == Match.objects.get().get_absolute_url()
    assert seated() == versions


def test_a_slow_ladder_lends_its_clock_for_fewer_deals(post, ladder):
    Ladder.objects.create(slug="slow", game=GAME, move_ms=100, memory_mb=2048)
    post()
    post(ladder="slow")
    terms = Match.objects.order_by("pk").values_list("move_ms", "memory_mb", "deals", "ladder")
    assert list(terms) == [(20, 512, 25, None), (100, 2048, 5, None)]


def test_the_api_names_the_cause_of_a_refusal(post):
    for changes, cause in [
        ({"game": "chess"}, "hungry-monkey"),
        ({"bot": "rival/bot"}, "only with your own"),
        ({"bot": "unchecked"}, "no active version"),
        ({"bot": "unchecked", "version": 1}, "is checking"),
        ({"rival": "nobody/bot"}, "no bot 'nobody/bot'"),
        ({"rival_version": 1}, "the active version"),
        ({"version": 9}, "no version 9"),
        ({"ladder": "gone"}, "not an open ladder"),
    ]:
        assert cause in post(**changes).json()["detail"]
    assert not Match.objects.exists()
