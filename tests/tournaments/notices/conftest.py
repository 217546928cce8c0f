import pytest

from tests.support.spaces import make_space
from tournaments.players.models import Player
from tournaments.spaces.models import Role

API = "/api/v1/spaces/course/"


@pytest.fixture
def course(owner):
    space = make_space("course", owner)
    space.memberships.create(player=Player.objects.create_user("teacher"), role=Role.ORGANISER)
    return space


@pytest.fixture
def teacher(course, client_of):
    return client_of(Player.objects.get(username="teacher"))


@pytest.fixture
def announce(teacher):
    def announce(title, text=""):
        body = {"title": title, "text": text}
        return teacher.post(f"{API}announcements", body, "application/json").json()

    return announce


@pytest.fixture
def told(client_of):
    """The texts of a player's notices, newest first."""

    def told(player):
        notices = client_of(player).get("/api/v1/me/notices").json()["items"]
        return [notice["text"] for notice in notices]

    return told
