from random import Random

import pytest

from tests.support.cast import GAME, active_version
from tournaments.ladders.models import Ladder
from tournaments.players.accounts import house_player
from tournaments.players.models import Player


@pytest.fixture
def greedy(db):
    return active_version(house_player(), "greedy")


@pytest.fixture
def long_ladder(db):
    """The only ladder. One match of its 1,000 games is enough for a rank."""
    return Ladder.objects.create(slug="long", game=GAME, deals=500)


@pytest.fixture
def four_seats(db):
    return Ladder.objects.create(slug="four", game=GAME, table_size=4)


@pytest.fixture
def entrants(db):
    """`entrants(n)` makes n players with a version each."""

    def make(count, game=GAME):
        first = Player.objects.count()
        players = [Player.objects.create_user(f"player{first + n}") for n in range(count)]
        return [active_version(player, game=game) for player in players]

    return make


@pytest.fixture
def rng():
    return Random(1)
