"""With no sandbox, nothing but house bots is run or built until the user agrees."""

import os
import pty
import subprocess
import sys

import pytest
from typer.testing import CliRunner

from engine.sandbox import gate
from tests.engine.referee.cast import bot
from tournaments.cli import app

GAME = "cheeky-monkey"
WITHOUT_SANDBOX = (
    "from engine.sandbox import gate; gate.ISOLATION = ['--from-the-future']\n"
    "from tournaments.cli import main; main()"
)
COMMANDS = {
    "play": ["play", GAME, "house:greedy", "pupil", "--deals", "1"],
    "compare": ["compare", GAME, "pupil", "house:greedy", "--max-deals", "1"],
    "rerun": ["rerun", "games.jsonl", "pupil", "--seat", "0"],
}
HOUSE_MATCH = ["play", GAME, "house:greedy", "house:random", "--deals", "1"]


def arena(*words, typed=None):
    return CliRunner().invoke(app, words, typed, catch_exceptions=False)


@pytest.fixture(autouse=True)
def trace(tmp_path, monkeypatch):
    """The file that the bot in the folder `pupil` makes when it runs outside the sandbox."""
    monkeypatch.setattr(gate, "ISOLATION", ["--from-the-future"])
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))
    monkeypatch.chdir(tmp_path)
    trace = tmp_path / "trace"
    (tmp_path / "pupil").mkdir()
    source = bot(setup=f"open({str(trace)!r}, 'w').close()").program.files["main.py"]
    (tmp_path / "pupil" / "main.py").write_bytes(source)
    return trace


def test_house_bots_play_unasked_and_the_cure_is_told():
    result = arena(*HOUSE_MATCH)
    assert result.exit_code == 0
    assert "bubblewrap 0.8" in result.stderr


@pytest.mark.parametrize("command", COMMANDS)
def test_a_script_must_say_no_sandbox(trace, command):
    if command == "rerun":
        arena(*HOUSE_MATCH, "--record", "games.jsonl")
    result = arena(*COMMANDS[command], typed="y\n")  # a pipe is no person
    assert (result.exit_code, result.stdout, trace.exists()) == (1, "", False)
    assert "pupil could do all that you can" in result.stderr
    assert "--no-sandbox" in result.stderr
    assert arena(*COMMANDS[command], "--no-sandbox").exit_code == 0
    assert trace.exists()


def test_no_compiler_is_run_either(tmp_path):
    (tmp_path / "main.c").write_text("#error the compiler ran")
    result = arena("play", GAME, "main.c", "house:greedy")
    assert (result.exit_code, "the compiler ran" in result.stderr) == (1, False)
    assert not (tmp_path / "cache").exists()


@pytest.mark.parametrize(("answer", "status"), [(b"\n", 1), (b"y\n", 0)])
def test_a_person_at_a_terminal_is_asked_and_the_default_is_no(trace, answer, status):
    keyboard, terminal = pty.openpty()
    try:
        os.write(keyboard, answer)
        command = [sys.executable, "-c", WITHOUT_SANDBOX, *COMMANDS["play"]]
        ended = subprocess.run(
            command,
            stdin=terminal,
            stderr=terminal,
            stdout=subprocess.PIPE,
            timeout=60,
            env=os.environ | {"TERM": "dumb"},
        )
        assert b"want to run it? [y/N]" in os.read(keyboard, 65536)
    finally:
        os.close(keyboard)
        os.close(terminal)
    assert (ended.returncode, trace.exists()) == (status, status == 0)
