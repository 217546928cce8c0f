import pytest

from tests.support.cast import GAME, active_version
from tournaments.tables import worker
from tournaments.tables.playing import open_table


@pytest.fixture
def new_table(owner, rival, monkeypatch):
    """The owner against one bot of the rival's. A worker leaves as soon as the bots have moved."""
    monkeypatch.setattr(worker, "IDLE_SECONDS", 0)

    def new_table(code=None, game=GAME, player=owner, bots=1):
        version = active_version(rival, code=code, game=game)
        return open_table(player, game, [version] * bots, first=True)

    return new_table
