import pytest

from tests.support.cast import GAME
from tests.tournaments.brackets.classroom import enrol
from tournaments.brackets.entry.entries import enter_class
from tournaments.brackets.setup.setting_up import create_from_values
from tournaments.members.models import ClassList
from tournaments.members.teams.changing import make_team
from tournaments.players.models import Player


@pytest.fixture
def ada(db):
    return enrol("ada")


@pytest.fixture
def bob(db):
    return enrol("bob")


@pytest.fixture
def cy(db):
    return enrol("cy")


@pytest.fixture
def red(ada, bob):
    return make_team("red", [ada, bob], by=None)


@pytest.fixture
def send(client_of, django_capture_on_commit_callbacks):
    """Calls the API as a player, and then does what waits for the commit."""

    def send(player, method, route, /, **body):
        client = client_of(Player.objects.get(pk=player.pk))
        with django_capture_on_commit_callbacks(execute=True):
            if method == "GET":
                return client.get(f"/api/v1/{route}")
            return getattr(client, method.lower())(f"/api/v1/{route}", body, "application/json")

    return send


@pytest.fixture
def cup(staff, ada):
    """A tournament that the class is entered in."""
    values = {"name": "Cup", "game": GAME, "deals": 1, "deadline": "2900-01-01T00:00"}
    tournament = create_from_values(values, [], staff)
    enter_class(tournament, staff, ClassList.objects.get())
    return tournament
