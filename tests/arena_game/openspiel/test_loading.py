"""Which of OpenSpiel's games load, with which settings, and why the others do not."""

import io
import os
import subprocess
import sys
import zipfile

import pyspiel
import pytest

from arena_game import GameFolderError, openspiel
from arena_game.folders import read_folder
from arena_game.openspiel import UnsuitableGameError, trial
from engine.programs import house_bots
from tests.support.games import COUNTING
from tests.support.openspiel import folder_files
from tournaments.tools import wheel

REASONS = {
    "2048": "is for one seat",
    "spades": "is for partners",
    "cribbage(players=4)": "is for partners",
    "hanabi": "is cooperative",
    "coin_game(players=2)": "is cooperative",
    "yacht": "thousands of outcomes",
    "tarok": "draws its own chance",
    "go_fish": "shows each card that a seat draws",
    "misere(game=go_fish())": "shows each card that a seat draws",
    "matrix_rps": r"repeated_game\(stage_game=matrix_rps\(\),num_repetitions=20\)",
    "misere": "needs parameters. It takes: game",
    "leduc_poker(players=7)": "is for 7 seats",
    "phantom_ttt(obstype=reveal-nothing)": "hides how often a seat has moved",
    "efg_game(filename=my.efg)": "reads a file",
    "conect_four": 'The nearest is "connect_four"',
    "connect_four(colour=1)": "Unknown parameter 'colour'",
    "mnk(m=0,n=0)": "can end before any seat has moved",
    "chess(": "fails in OpenSpiel",
}


def test_every_game_is_accepted_or_refused_in_words():
    accepted = []
    for name in pyspiel.registered_names():
        try:
            accepted.append(trial.try_sizes(name))
        except UnsuitableGameError as error:
            assert "fails in OpenSpiel" not in str(error), name  # noqa: PT017
    assert len(accepted) >= 60


@pytest.mark.parametrize("string", REASONS)
def test_a_refusal_has_its_reason(string):
    with pytest.raises(UnsuitableGameError, match=REASONS[string]):
        trial.try_sizes(string)


@pytest.mark.parametrize(
    ("files", "reason"),
    [
        (folder_files("euchre"), 'spiel cannot be used: "euchre" is for partners'),
        (folder_files("hearts", "seats = 3"), r'`seats` has 3, but "hearts" can have only \[4\]'),
        (COUNTING | folder_files("chess"), "both `openspiel` and rules"),
    ],
)
def test_an_unsuitable_folder_does_not_load(add_game, files, reason):
    with pytest.raises(GameFolderError, match=reason):
        add_game("spiel", files)


def test_a_crash_of_openspiel_is_a_refusal(add_game, monkeypatch, tmp_path):
    (tmp_path / "pyspiel.py").write_text("import os; os.write(2, b'bad address'); os._exit(139)")
    monkeypatch.setenv("PYTHONPATH", str(tmp_path))  # only the trial's process finds it
    with pytest.raises(GameFolderError, match='"chess" crashes OpenSpiel: bad address'):
        add_game("spiel", folder_files("chess"))


def test_the_settings_come_from_openspiel_unless_the_folder_has_its_own(add_game):
    poker = add_game("poker", folder_files("leduc_poker"))
    assert (poker.title, poker.table_sizes) == ("Leduc Poker", (2, 3, 4, 5, 6))
    assert (poker.points_at(2), poker.points_at(3), poker.has_secrets) == (
        (-13, 13),
        (-13, 26),
        True,
    )
    assert house_bots("poker") == ["random"]
    page = poker.rules_text()
    assert "two-bet maximum" in page
    assert "License" not in page
    assert "[Observer: 0]" in page

    board = add_game("board", folder_files("connect_four(rows=5)", 'title = "Five Rows"'))
    assert (board.title, board.points, board.move_cap) == ("Five Rows", None, 35)
    assert not board.has_secrets
    assert add_game("three", folder_files("kuhn_poker", "seats = 3")).points == (-2, 4)


def test_there_is_no_search_bot_if_the_sandbox_has_another_python(add_game, monkeypatch, tmp_path):
    (other := tmp_path / "python3.9").touch()
    monkeypatch.setattr(openspiel, "SANDBOX_PYTHON", other)
    add_game("board", folder_files("tic_tac_toe"))
    assert house_bots("board") == ["random"]


@pytest.mark.parametrize("fact", ["version", "bots_can_import"])
def test_the_digest_covers_a_hosts_openspiel(tmp_path, monkeypatch, fact):
    (tmp_path / "game.toml").write_text('openspiel = "chess"')
    before = read_folder(tmp_path, "chess")["digest"]
    monkeypatch.setattr(openspiel, fact, lambda: "other")
    assert read_folder(tmp_path, "chess")["digest"] != before


def test_the_tools_install_the_arenas_own_version(add_game):
    add_game("board", folder_files("tic_tac_toe"))
    with zipfile.ZipFile(io.BytesIO(wheel.wheel.__wrapped__(wheel.FILENAME))) as archive:
        [name] = [each for each in archive.namelist() if each.endswith("/METADATA")]
        assert f"Requires-Dist: open-spiel=={pyspiel.__version__}\n" in archive.read(name).decode()


def test_without_openspiel_only_its_games_fail_and_say_how_to_install_it(tmp_path):
    def list_games():
        code = "import sys; sys.modules['pyspiel'] = None; from tournaments.cli import main; main()"
        environment = os.environ | {"ARENA_GAMES": str(tmp_path)}
        command = [sys.executable, "-c", code, "games"]
        return subprocess.run(command, env=environment, capture_output=True, text=True)

    assert list_games().returncode == 0
    (tmp_path / "chess").mkdir()
    (tmp_path / "chess/game.toml").write_text('openspiel = "chess"')
    told = list_games()
    assert told.returncode
    assert "Traceback" not in told.stderr
    assert f'{sys.executable} -m pip install "open-spiel' in " ".join(told.stderr.split())
