import pytest

from tests.tournaments.games.counting import SLUG, files, work_off_checks
from tournaments.games import samples
from tournaments.operations.games import take_in_games


@pytest.fixture(autouse=True)
def few_samples(monkeypatch):
    monkeypatch.setattr(samples, "MOST_GAMES", 5)


@pytest.fixture
def restart(db, add_game):
    """`restart(manifest, old=new)` starts the server with the counting game, edited so."""

    def restart(manifest="", **edits):
        game = add_game(SLUG, files(manifest, **edits))
        take_in_games()
        return game

    return restart


@pytest.fixture
def counting(restart):
    """The game, with its house bot ready."""
    game = restart()
    work_off_checks()
    return game
