"""`./run`, in a clone whose Python environment and `sysctl` are stand-ins."""

import os
import pty
import shutil
import subprocess
from pathlib import Path

import pytest

CHECKOUT = Path(__file__).parents[1]
FILES = [".gitattributes", "run", "pyproject.toml", "constraints.txt"]
FILES += ["bots/house/random_bot.py", "deploy/arena.env"]


def git(*words, folder):
    author = ["-c", "user.name=test", "-c", "user.email=test@arena.test"]
    subprocess.run(["git", *author, *words], cwd=folder, check=True, capture_output=True)


def stand_in(path, text):
    path.write_text(f"#!/bin/sh\n{text}\n")
    path.chmod(0o700)


@pytest.fixture
def clone(tmp_path):
    for name in FILES:
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        shutil.copy(CHECKOUT / name, tmp_path / name)
    for step in (["init"], ["add", "."], ["commit", "--no-gpg-sign", "-m", "All"]):
        git(*step, folder=tmp_path)

    def with_setting(setting="core.autocrlf=false", apparmor=0):
        git("clone", "-c", setting, ".", "clone", folder=tmp_path)
        programs = tmp_path / "clone/.venv/bin"
        programs.mkdir(parents=True)
        stand_in(programs / "python3", "true")
        stand_in(programs / "python", 'case "$*" in *pip*) ;; *) echo python "$@"; esac')
        stand_in(programs / "arena", 'echo arena "$@"')
        stand_in(programs / "sysctl", f"echo {apparmor}")
        return tmp_path / "clone"

    return with_setting


def run(folder, *words, **streams):
    environment = os.environ | {"PATH": f"{folder}/.venv/bin:{os.environ['PATH']}"}
    streams = {"stdin": subprocess.DEVNULL, "stderr": subprocess.STDOUT} | streams
    command = [folder / "run", *words]
    return subprocess.run(command, env=environment, stdout=subprocess.PIPE, text=True, **streams)


def test_autocrlf_changes_no_file(clone):
    folder = clone("core.autocrlf=true")
    assert run(folder).stdout.endswith("arena serve\n")
    for name in FILES:
        assert (folder / name).read_bytes() == (CHECKOUT / name).read_bytes()


def test_openspiel_is_installed_when_a_game_first_needs_it(clone, tmp_path, monkeypatch):
    folder, game = clone(), tmp_path / "my games/poker"
    stand_in(folder / ".venv/bin/python", 'echo python "$@"')
    game.mkdir(parents=True)
    monkeypatch.setenv("ARENA_GAMES", str(game.parent))
    (game / "game.toml").write_text('# openspiel = "chess"\n')
    assert "[openspiel]" not in run(folder, "games").stdout
    (game / "game.toml").write_text('openspiel = "leduc_poker"\n')
    assert "[openspiel]" in run(folder, "games").stdout
    assert "pip" not in run(folder, "games").stdout
    (folder / ".venv/installed-openspiel").unlink()
    monkeypatch.delenv("ARENA_GAMES")
    assert "[openspiel]" in run(folder, "check-game", game).stdout


@pytest.mark.parametrize(
    ("apparmor", "words", "is_offered"),
    [(1, [], True), (1, ["play"], True), (0, [], False), (1, ["play", "--no-sandbox"], False)],
)
def test_the_apparmor_profile_is_offered_at_a_terminal_only(clone, apparmor, words, is_offered):
    folder = clone(apparmor=apparmor)
    assert "cli.apparmor" not in run(folder, *words).stdout
    keyboard, terminal = pty.openpty()
    with os.fdopen(keyboard), os.fdopen(terminal):
        *before, last = run(folder, *words, stdin=terminal, stderr=terminal).stdout.splitlines()
    assert before == ["python -P -m tournaments.cli.apparmor"] * is_offered
    assert last.startswith("arena ")
