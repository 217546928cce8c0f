"""`arena new`, and `arena play` on what has to be built."""

import json
import shlex
from pathlib import Path

import pytest
from typer.testing import CliRunner

from tests.support.languages import define_toy
from tournaments.cli import app, main

NEW = ["new", "my bot", "--game", "hungry-monkey"]
PLAY = ["play", "hungry-monkey", "my bot", "house:random", "--deals", "1"]


@pytest.fixture(autouse=True)
def elsewhere(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))


def arena(*words):
    return CliRunner().invoke(app, words, catch_exceptions=False)


def test_the_next_command_that_it_prints_works():
    lines = arena(*NEW).stdout.splitlines()
    command = shlex.split(lines[lines.index("Play it:") + 1])
    played = json.loads(arena(*command[1:], "--deals", "1", "--json").stdout)
    assert (played["bots"][0]["name"], played["bots"][0]["faults"]) == ("my bot", {})


def test_it_overwrites_nothing():
    arena(*NEW)
    Path("my bot/main.py").write_text("mine")
    result = arena(*NEW)
    assert (result.exit_code, Path("my bot/main.py").read_text()) == (2, "mine")
    assert "already there" in result.stderr


@pytest.mark.parametrize(
    ("words", "choices"), [(["--lang", "go"], "python, c, cpp"), (["--game", "go"], "cheeky")]
)
def test_an_unknown_language_or_game_is_answered_with_the_known_ones(words, choices):
    assert f"Choose from: {choices}" in arena(*NEW, *words).stderr
    assert not Path("my bot").exists()


@pytest.mark.parametrize("options", [[], ["--no-sandbox"]], ids=["sandboxed", "unsandboxed"])
def test_play_builds_only_what_has_changed_and_shows_the_compilers_words(options):
    arena(*NEW, "--lang", "c")
    first, second = arena(*PLAY, *options, "--json"), arena(*PLAY, *options, "--json")
    assert ["Building" in each.stderr for each in (first, second)] == [True, False]
    assert json.loads(second.stdout)["bots"][0]["faults"] == {}

    Path("my bot/main.c").write_text("int main() { oops; }")
    broken = arena(*PLAY, *options)
    assert broken.exit_code == 2
    assert "main.c:1:14: error" in broken.stderr


def test_an_operators_language_has_its_starter_and_says_how_to_install_it(tmp_path, monkeypatch):
    define_toy(tmp_path, monkeypatch, version="false")
    assert arena(*NEW, "--lang", "Toy").exit_code == 0
    result = arena(*PLAY)
    assert result.exit_code == 1
    assert "apt-get install --no-install-recommends toy-compiler" in result.stderr


def test_a_broken_definition_stops_any_command_with_its_cause(tmp_path, monkeypatch, capsys):
    (define_toy(tmp_path, monkeypatch) / "odd.toml").touch()
    with pytest.raises(SystemExit):
        main()
    assert "odd.toml does not define a language" in capsys.readouterr().err
