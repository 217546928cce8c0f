import random

import pytest

from tests.benchmarks.copies.disguises import disguised, in_python
from tests.benchmarks.copies.writing import write_bot
from tests.support.cast import GAME, active_version
from tournaments.brackets.setup.setting_up import create_from_values
from tournaments.players.models import Player


@pytest.fixture
def upload(db):
    """Gives a player the bot that is written from this seed, or a renamed copy of it."""

    def upload(name, seed, *, renamed=False):
        rng = random.Random(seed)
        program = (
            disguised(write_bot(rng), rng, rename=True) if renamed else in_python(write_bot(rng))
        )
        player = Player.objects.filter(username=name).first() or Player.objects.create_user(name)
        return active_version(player, code=program.files["main.py"].decode())

    return upload


@pytest.fixture
def set_up(staff):
    def set_up(*versions, name="Cup"):
        values = {"name": name, "game": GAME, "deals": 1}
        return create_from_values(values, [str(version.bot) for version in versions], staff)

    return set_up
