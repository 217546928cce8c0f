from string import ascii_lowercase

import pytest

from engine import proof
from tests.support.cast import GAME, active_version
from tournaments.brackets.running.starting import start
from tournaments.brackets.setup.setting_up import create_from_values
from tournaments.players.models import Player


@pytest.fixture
def repeatable_seed(monkeypatch):
    monkeypatch.setattr(proof, "new_seed", lambda: "5e" * 32)


@pytest.fixture
def bots(db):
    """Makes the bots a/bot, b/bot and so on, each with its own player."""

    def make(count):
        players = [Player.objects.create_user(name) for name in ascii_lowercase[:count]]
        return [str(active_version(player).bot) for player in players]

    return make


@pytest.fixture
def set_up(staff, bots, repeatable_seed):
    def set_up(entrants=0, **values):
        values = {"name": "Cup", "game": GAME, "deals": 1} | values
        return create_from_values(values, bots(entrants), staff)

    return set_up


@pytest.fixture
def started(set_up, staff):
    def started(entrants, **values):
        start(tournament := set_up(entrants, **values), staff)
        return tournament

    return started


@pytest.fixture
def shown(client):
    """What the API tells the public about the tournament."""
    return lambda: client.get("/api/v1/tournaments/cup").json()


@pytest.fixture
def post(client_of, staff):
    """Posts to the tournament's API, by default as staff."""

    def post(route, sender=staff, **body):
        address = f"/api/v1/tournaments/cup/{route}" if route else "/api/v1/tournaments"
        return client_of(sender).post(address, body, "application/json")

    return post
