"""A BOT's parameters, from the command line to the bot."""

import json
import subprocess
import sys

from typer.testing import CliRunner

from tournaments.cli import app

# It reads one parameter before the kit runs, and one in a move.
BOT = """
from arena_kit import note, param, run

RISK = param("risk", 0.1)

def choose(view, legal):
    note(repr(RISK), repr(param("depth", 1)))
    return legal[-1] if RISK < 0.4 else legal[0]

run(choose)
"""


def arena(*words):
    return CliRunner().invoke(app, list(map(str, words)), catch_exceptions=False)


def test_each_seat_gets_its_own_parameters_and_a_rerun_gets_them_again(tmp_path):
    folder, file = tmp_path / "a,b=c", tmp_path / "games.jsonl"
    folder.mkdir()
    (folder / "main.py").write_text(BOT)
    (folder / "bot.toml").write_text("[params]\nrisk = 0.5\ndepth = 3")
    careful = f"{folder},risk=0.3"
    arena("play", "cheeky-monkey", careful, folder, "--deals=1", "--keep-luck", "--record", file)
    games = [json.loads(line) for line in file.read_text().splitlines()]
    notes = {said.get("note") for game in games for said in game["annotations"].values()}
    assert notes == {"0.3 3", "0.5 3"}

    def changes(bot):
        return json.loads(arena("rerun", file, bot, "--as", careful, "--json").stdout)["changed"]

    assert changes(folder) == 0
    assert changes(f"{folder},risk=0.9") > 0


def test_a_bad_parameter_is_refused_before_any_game():
    result = arena("play", "cheeky-monkey", "house:random,risk=nan", "house:random")
    assert result.exit_code == 2
    assert "house:random: The parameter 'risk' is nan" in result.stderr


def test_a_misspelt_parameter_gets_a_warning_and_the_match_goes_on(tmp_path):
    (bot := tmp_path / "bot.py").write_text(BOT)
    words = [f"{bot},rsik=1,depth=2", "house:random", "--deals=1", "--keep-luck", "--json"]
    result = arena("play", "cheeky-monkey", *words)
    assert json.loads(result.stdout)["games"] == 2
    assert result.stderr == (
        f"Warning: {bot}: The parameter 'rsik' seems to do nothing. "
        "The code reads only 'depth', 'risk'.\n"
    )


def test_with_no_referee_a_parameter_is_read_from_a_file_and_never_missed_in_silence(tmp_path):
    start = {"type": "start", "game": "g", "bot_seed": 1, "params": {"risk": 0.5}}
    turn = {"type": "turn", "view": {}, "events": [], "legal": ["a", "b"], "time_ms": 9}
    file = tmp_path / "input.jsonl"
    file.write_text(f"{json.dumps(start)}\n{json.dumps(turn)}\n")
    command = [sys.executable, "-c", BOT]
    with file.open() as messages:
        reply = subprocess.run(command, stdin=messages, capture_output=True, check=True).stdout
    assert json.loads(reply) == {"action": "a", "note": "0.5 1"}
    piped = subprocess.run(command, input=file.read_bytes(), capture_output=True, check=False)
    assert b"param('risk') was called before" in piped.stderr
