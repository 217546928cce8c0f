"""The local commands, on games that are not built in."""

import json

import pytest
from typer.testing import CliRunner

from tests.engine.conformance.flaws import BIDS, POKER, planted
from tests.engine.referee.cast import bot
from tests.support.examples import EXAMPLES
from tests.tournaments.cli.laptop import on_laptop
from tournaments.cli import app

TERMS = "seats = 3\nmove_ms = 33\nreserve_ms = 777\ndeals = 2"


def arena(*words):
    return CliRunner().invoke(app, list(map(str, words)))


def test_check_game_needs_no_django_and_nothing_that_only_linux_has(tmp_path):
    talkative = planted(tmp_path, POKER, "self.cards = []", "print('{')\n        self.cards = []")
    done = on_laptop(tmp_path, "check-game", talkative, "--json", "--no-sandbox")
    report = json.loads(done.stdout)
    assert (done.returncode, report["ok"], report["problems"]) == (0, True, [])
    assert "house:search" in report["passed"]


def test_check_game_exits_1_for_a_flaw_and_2_for_no_folder(tmp_path):
    done = arena("check-game", planted(tmp_path, "count", "GOAL = 40", "GOAL = None"))
    assert done.exit_code == 1
    assert "TypeError" in done.stdout
    assert 'To see it: 2 seats, seed 0, moves ["2"]' in done.stdout
    assert arena("check-game", tmp_path / "none").exit_code == 2


def test_the_commands_follow_the_games_seats_and_clock(add_game, tmp_path):
    add_game(BIDS, {"game.toml": TERMS}, copy_of=EXAMPLES[BIDS])
    mine, record, rivals = tmp_path / "mine.py", tmp_path / "games.jsonl", ["house:random"] * 2
    terms = "(message['move_ms'], message['reserve_ms'])"
    strict = bot(on_message=f"assert message['type'] != 'start' or {terms} == (33, 777)")
    mine.write_bytes(strict.program.files["main.py"])

    match = json.loads(arena("play", BIDS, mine, *rivals, "--json", "--record", record).stdout)
    assert (match["games"], match["bots"][0]["faults"]) == (6, {})
    assert "crash" not in arena("rerun", record, mine).stdout
    assert "crash" in arena("rerun", record, mine, "--move-ms", 20).stdout
    assert "needs 3 bots, not 1. Try with house:search." in arena("play", BIDS, mine).stderr
    found = json.loads(arena("compare", BIDS, mine, rivals[0], "--max-deals", 1, "--json").stdout)
    assert (found["seats"], found["games"], found["bots"][0]["faults"]) == (3, 3, {})

    advice = json.loads(arena("new", tmp_path / "new", "--game", BIDS, "--json").stdout)["next"][0]
    assert arena(*advice.split()[1:], "--deals", 1).exit_code == 0


@pytest.mark.parametrize("command", ["play", "compare"])
def test_an_exception_in_the_rules_is_shown_and_blames_no_bot(add_game, tmp_path, command):
    add_game("count", copy_of=planted(tmp_path, "count", "GOAL = 40", "GOAL = None"))
    done = arena(command, "count", "house:random", "house:random", "--json")
    assert (done.exit_code, done.stdout) == (1, "")
    assert 'self.over = self.view(0)["count"] >= GOAL' in done.stderr
    assert "No bot is at fault" in done.stderr
