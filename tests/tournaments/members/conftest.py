import pytest
from django.core.files.uploadedfile import SimpleUploadedFile

from tests.support.spaces import make_space
from tournaments.players.models import Player


class Course:
    """A private space, and its organiser at a browser and with a token."""

    def __init__(self, slug, client_of):
        self.space = make_space(slug)
        self.organiser = Player.objects.create_user(f"{slug}-organiser")
        self.space.memberships.create(player=self.organiser, role="organiser")
        self.client = client_of(self.organiser)
        self.home, self.api = f"/spaces/{slug}/", f"/api/v1/spaces/{slug}/"

    def add(self, player, role="member"):
        body = {"player": str(player), "role": role}
        return self.client.post(f"{self.api}members", body, "application/json")

    def members(self):
        return {one["player"]: one for one in self.client.get(f"{self.api}members").json()}

    def send_list(self, text, query=""):
        file = SimpleUploadedFile("list.csv", text.encode())
        return self.client.post(f"{self.api}roster{query}", {"file": file})

    def enrol(self, username, name="Emmy Noether"):
        """Import one pupil, and return the address on their slip."""
        [person] = self.send_list(f"Name,Username\n{name},{username}").json()["people"]
        return person["link"] and person["link"].removeprefix("http://testserver")

    def log(self):
        items = self.client.get(f"{self.api}log").json()["items"]
        return [(one["by"], one["about"], one["text"]) for one in reversed(items)]


@pytest.fixture
def algebra(client_of):
    return Course("algebra", client_of)


@pytest.fixture
def biology(client_of):
    return Course("biology", client_of)
