from datetime import timedelta

import pytest
from django.utils import timezone

from tests.support.cast import GAME, active_version
from tests.tournaments.brackets.marking.playing import mark_all
from tournaments.brackets.models import Tournament
from tournaments.brackets.running.starting import start
from tournaments.brackets.setup.setting_up import create_from_values
from tournaments.players.accounts import house_player
from tournaments.players.models import Player

BANDS = [
    {"name": "Pass", "mark": 50, "rival": "house:random", "score": 0.5},
    {"name": "Merit", "mark": 80, "rival": "house:greedy", "score": 0.5},
]


class Course:
    """A gauntlet with bands at the address cup, whose deadline was a day and a half ago."""

    def __init__(self, staff):
        self.staff = staff
        self.deadline = timezone.now() - timedelta(days=1.5)

    def upload(self, username, name, days=-1):
        """Upload a working bot, this many days after the deadline."""
        player = Player.objects.filter(username=username).first()
        version = active_version(player or Player.objects.create_user(username), name)
        version.submissions.update(created_at=self.deadline + timedelta(days=days))
        return version

    def set_up(self, **values):
        values = {"name": "Cup", "game": GAME, "bands": BANDS} | values
        self.tournament = create_from_values(values, values.pop("entrants", []), self.staff)
        Tournament.objects.filter(pk=self.tournament.pk).update(deadline=self.deadline)
        self.tournament.refresh_from_db()
        return self.tournament

    def start(self, **values):
        start(self.set_up(**values), self.staff)
        return self.tournament

    def mark(self, *, with_games=False):
        return mark_all(self.tournament, with_games=with_games)


@pytest.fixture
def course(staff, repeatable_seed):
    for name in ("random", "greedy"):
        active_version(house_player(), name)
    return Course(staff)


@pytest.fixture
def marks(client_of, staff):
    """What the API tells staff: these keys of each person's mark, by username."""

    def marks(*keys):
        rows = client_of(staff).get("/api/v1/tournaments/cup/marks.json").json()["marks"]
        return {row["player"]: tuple(row[key] for key in keys) for row in rows}

    return marks
