"""`arena new-game`. tests/arena_game/test_examples.py follows the steps that it prints."""

from pathlib import Path

import pytest
from typer.testing import CliRunner

from tournaments.cli import app


@pytest.fixture(autouse=True)
def _elsewhere(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def new_game(folder):
    return CliRunner().invoke(app, ["new-game", folder], catch_exceptions=False)


def test_it_overwrites_nothing():
    assert "arena check-game dice\n" in new_game("dice").stdout
    Path("dice/game.toml").unlink()
    Path("dice/rules.py").write_text("mine")
    result = new_game("dice")
    assert (result.exit_code, Path("dice/rules.py").read_text()) == (2, "mine")
    assert not Path("dice/game.toml").exists()


@pytest.mark.parametrize(
    ("name", "words"), [("My Game", "small letters"), ("cheeky_monkey", "already a game")]
)
def test_a_name_that_cannot_be_installed_is_refused(name, words):
    result = new_game(name)
    assert (result.exit_code, Path(name).exists()) == (2, False)
    assert words in result.stderr
