"""`arena compare`, with real bots in the real sandbox."""

import json
import multiprocessing
import os
import re
import signal

import psutil
import pytest
import typer
from typer.testing import CliRunner

from engine.referee.affinity import cpus_for_matches
from tests.engine.sandbox.test_process import is_gone
from tests.support.waiting import eventually
from tournaments.cli.compare import compare

from .laptop import start

app = typer.Typer()
app.command()(compare)

GAME = "cheeky-monkey"
# It naps on every move, so that a comparison lasts.
DAWDLER = """
import json, signal, sys, time
signal.alarm(300)
for line in sys.stdin:
    message = json.loads(line)
    if message["type"] == "turn":
        time.sleep(5)
        print(json.dumps({"action": message["legal"][0]}), flush=True)
""".lstrip()


def arena_compare(*words):
    return CliRunner().invoke(app, list(map(str, words)), catch_exceptions=False)


def test_the_verdict_is_the_same_on_any_number_of_cores():
    words = [GAME, "house:random", "house:greedy", "--seed", "x", "--json", "--cores"]
    one, two = (json.loads(arena_compare(*words, n).stdout) | {"seconds": 0} for n in (1, 2))
    assert one == two
    assert (one["verdict"], one["capped"]) == ("worse", False)
    assert one["low"] <= one["elo"] < one["high"] < 0
    assert sum(one["counts"]) == one["deals"] >= 25
    assert multiprocessing.active_children() == []


def test_against_rivals_the_same_bot_leads_itself_by_nothing():
    words = ["--rival", "house:random", "--rival", "house:greedy", "--seats", 3, "--max-deals", 2]
    result = arena_compare(GAME, "house:greedy", "house:greedy", *words, "--json")
    found = json.loads(result.stdout)
    assert (found["elo"], found["deals"], found["games"], found["counts"]) == (0, 2, 12, None)
    assert (found["score"], found["adjusted"]) == (found["old_score"], found["old_adjusted"])
    assert [each["name"] for each in found["rivals"]] == ["house:random", "house:greedy"]
    assert all(each["new_score"] == each["old_score"] is not None for each in found["rivals"])


def test_the_cap_and_the_faults_are_told(tmp_path):
    (tmp_path / "main.py").write_text("import sys; sys.exit('oops')")
    result = arena_compare(GAME, "house:greedy", tmp_path, "--max-deals", 5)
    assert result.exit_code == 0
    assert result.stdout.startswith("No verdict yet")
    assert re.search(
        r"\+1,200 Elo \(95%: \+\d+ to \+1,200\), from a score of 100.0%", result.stdout
    )
    assert "with house:greedy ahead. Raise --max-deals" in result.stdout
    for words in ("6 crash, 4 forfeited", "| oops", "5 deals, 10 games"):
        assert words in result.stdout


@pytest.mark.parametrize(
    ("words", "reason"),
    [
        (["chess", "house:greedy", "house:random"], "no game 'chess'"),
        ([GAME, "missing.py", "house:random"], "Cannot read 'missing.py'"),
        ([GAME, "house:greedy", "house:random", "--elo", "nan"], "must be above 0"),
        ([GAME, "house:greedy", "house:random", "--seats", 7], "is for 2 to 6 seats, not 7"),
        ([GAME, "house:greedy", "house:random", "--rival", "house:boss"], "no house bot 'boss'"),
    ],
)
def test_a_mistake_is_named_before_anything_is_played(words, reason):
    result = arena_compare(*words)
    assert (result.exit_code, result.stdout) == (2, "")
    assert reason in result.stderr


@pytest.mark.parametrize("options", [[], ["--no-sandbox"]], ids=["in", "out"])
def test_ctrl_c_leaves_nothing_behind(tmp_path, options):
    (tmp_path / "slow.py").write_text(DAWDLER)
    words = ["compare", GAME, "slow.py", "slow.py", "--move-ms", 60_000, "--cores", 2, "--json"]
    with start(tmp_path, *words, *options) as command:

        def family_in_play():
            workers = psutil.Process(command.pid).children()
            alone = len(cpus_for_matches()) == 1
            in_play = workers if alone else any(map(is_playing, workers))
            return in_play and psutil.Process(command.pid).children(True)

        try:
            family = eventually(family_in_play)
        finally:
            os.killpg(command.pid, signal.SIGINT)
        stdout, stderr = command.communicate(timeout=60)
    assert (command.returncode, json.loads(stdout)["verdict"]) == (130, "interrupted")
    assert "Traceback" not in stderr
    eventually(lambda: all(map(is_gone, family)))
    assert list((tmp_path / "tmp").iterdir()) == []


def is_playing(worker):
    try:
        return "--multiprocessing-fork" in worker.cmdline() and worker.children()
    except psutil.NoSuchProcess:
        return False
