"""`arena league`, with real bots in the real sandbox. Most play a game of five moves at most."""

import json
import os
import signal
import sqlite3
from contextlib import closing, suppress
from xml.etree import ElementTree

import pytest
from typer.testing import CliRunner

from tests.engine.conformance.flaws import POKER
from tests.engine.referee.cast import bot
from tests.support.examples import EXAMPLES
from tests.support.games import COUNTING
from tests.support.waiting import eventually
from tournaments.cli import app
from tournaments.ladders.schemas import EntryOut

from .laptop import on_laptop, start

# With a skill of 1 it plays perfectly. With any other it always counts one.
COUNTER = bot(
    on_message="params = message['params'] if message['type'] == 'start' else params",
    on_turn="""
    is_two = params.get("skill") == 1 and message["view"]["count"] % 3 == 0
    reply = json.dumps({"action": "2" if is_two else "1"}).encode() + b"\\n"
    """,
).program.files["main.py"]
GOOD, POOR = "mine.py,skill=1", "mine.py"


@pytest.fixture(autouse=True)
def in_a_folder_with_a_bot(add_game, tmp_path, monkeypatch):
    add_game("count", COUNTING)
    (tmp_path / "mine.py").write_bytes(COUNTER)
    monkeypatch.chdir(tmp_path)


def league(*words, game="count"):
    words = ["league", game, "--seed", "a", "--cores", 1, *words]
    return CliRunner().invoke(app, list(map(str, words)), catch_exceptions=False)


def found_by(*words, **game):
    result = league(*words, "--json", **game)
    assert result.exit_code == 0, result.stderr
    return json.loads(result.stdout)


def games_of(found):
    return {entry["bot"]: entry["games"] for entry in found["entries"]}


def of_kept_results(figure):
    path = os.environ["ARENA_RESULTS"]
    with closing(sqlite3.connect(path)) as kept, suppress(sqlite3.OperationalError):
        return kept.execute(f"SELECT {figure} FROM results").fetchone()[0]


def kept_games():
    return of_kept_results("2 * SUM(stop - start)")


def test_it_plays_until_the_best_is_found_and_a_second_run_plays_nothing():
    found = found_by(POOR, GOOD)
    best, other = found["entries"]
    assert set(best) >= set(EntryOut.model_fields)
    assert (best["bot"], best["rank"], best["worst_rank"], best["score"]) == (GOOD, 1, 1, 1)
    assert (best["params"], other["rank"], other["close_to_above"]) == ({"skill": 1}, 2, False)
    assert (found["best"], found["sure"], found["adjusted_games"]) == (GOOD, True, 0)

    again = found_by(GOOD, POOR)
    assert (again["entries"], again["new_games"]) == (found["entries"], 0)
    assert f"{GOOD} is the best.\nIts lead over {POOR}: +" in league(GOOD, POOR).stdout


def test_results_are_kept_by_content(tmp_path):
    first = games_of(found_by(GOOD, POOR, "--games", 12))
    assert first == {GOOD: 12, POOR: 12}

    (tmp_path / "copy.py").write_bytes(COUNTER)
    copied = found_by(GOOD, POOR, POOR, "copy.py", "--games", 12)
    assert (games_of(copied), copied["new_games"]) == (first | {"copy.py": 12}, 0)
    assert [entry["rank"] for entry in copied["entries"]] == [1, 2, 2]

    (tmp_path / "copy.py").write_bytes(COUNTER + b"# edited")
    edited = found_by(GOOD, POOR, "copy.py", "--games", 12)
    assert games_of(edited)["copy.py"] == edited["new_games"] == 4

    assert found_by(GOOD, POOR, "--games", 0, "--move-ms", 999)["games"] == 0
    assert found_by(GOOD, POOR, "--games", 4, "--fresh")["games"] == 4
    assert games_of(found_by(GOOD, POOR, "copy.py", "--games", 0))["copy.py"] == 4


def test_a_sweep_is_drawn_in_text_and_as_svg(tmp_path):
    shown = league(POOR, "--sweep", "skill=1,<b>&", "--games", 8, "--svg", "chart.svg").stdout
    lines = shown[shown.index("Elo by skill") :].splitlines()
    assert lines[1].endswith(" best")
    assert lines[1].index("o") > lines[2].index("o")
    texts = list(ElementTree.parse(tmp_path / "chart.svg").getroot().itertext())
    assert {"best: 1", '"<b>&"', "skill"} <= set(texts)


def test_a_swept_parameter_that_changes_nothing_is_named():
    warnings = league(POOR, "--sweep", "skil=1,2", "--games", 40).stderr
    assert "The parameter 'skil' seems to do nothing" in warnings
    assert "Does your bot read skil?" in warnings


def test_a_bot_that_always_faults_comes_last_and_its_fault_is_shown(tmp_path):
    (tmp_path / "crash.py").write_text("import sys; sys.exit('oops')")
    result = league("crash.py", POOR, "--games", 8, "--json")
    last = json.loads(result.stdout)["entries"][-1]
    assert (last["bot"], last["score"], last["fault_rate"]) == ("crash.py", 0, 1)
    assert "crash.py lost games by faults: " in result.stderr
    assert "| oops" in result.stderr
    assert "add --fresh" not in result.stderr
    assert "Faults in earlier runs count too" in league("crash.py", POOR, "--games", 0).stdout


def test_a_chart_that_is_saved_in_the_bots_folder_is_named_as_a_change(tmp_path):
    words = [".", "--sweep", "skill=0:1", "--svg", "chart.svg", "--games"]
    (tmp_path / ".gitignore").write_text("*\n!mine.py\n!chart.svg")
    assert league(*words, 0).stderr.startswith("--svg: Nothing was drawn")
    assert "The bot '.' changed during this run, in 'chart.svg'" in league(*words, 2).stderr


def test_a_bot_that_does_not_build_is_named_before_anything_is_played_or_deleted(tmp_path):
    found_by(GOOD, POOR, "--games", 2)
    (tmp_path / "broken.c").write_text("int main( {")
    result = league(GOOD, POOR, "broken.c", "--fresh")
    assert (result.exit_code, result.stdout, kept_games()) == (2, "", 2)
    assert "broken.c: " in result.stderr


@pytest.mark.parametrize("seats", [3, 6])
def test_few_bots_fill_a_large_table_and_luck_is_taken_out(seats):
    bots = ["house:random", "house:greedy"]
    found = found_by(*bots, "--seats", seats, "--games", 6, game="cheeky-monkey")
    assert (found["seats"], found["games"], found["adjusted_games"]) == (seats, 6, 6)
    assert sum(games_of(found).values()) == 6 * seats
    assert (found["entries"][0]["bot"], found["entries"][0]["elo"]) == ("house:greedy", 1500)


def test_a_game_scored_by_points_is_rated_by_them(add_game, tmp_path):
    add_game(POKER, copy_of=EXAMPLES[POKER])
    folding = "reply = reply.replace(b'bet', b'check')"  # the last actions are bet and fold
    (tmp_path / "folder.py").write_bytes(bot(folding).program.files["main.py"])
    (tmp_path / "better.py").write_bytes(bot().program.files["main.py"])
    best, other = found_by("folder.py", "better.py", "--games", 20, game=POKER)["entries"]
    assert (best["bot"], best["fault_rate"], other["fault_rate"]) == ("better.py", 0, 0)
    assert 0.5 < best["score"] < 0.7  # though it wins every game
    assert best["elo"] - other["elo"] > 100


@pytest.mark.parametrize(
    ("words", "reason"),
    [
        ([POOR, "./mine.py"], "at least two different bots"),
        ([POOR, "missing.py"], "Cannot read 'missing.py'"),
        ([POOR, "--sweep", "skill=1"], "--sweep: 'skill=1' is not a sweep"),
        ([POOR, "--sweep", f"skill=1:{'9' * 5000}:1"], "is not a sweep"),
        ([GOOD, "--sweep", "skill=1:3"], "skill is swept, so leave it out"),
        ([POOR, GOOD, "--sweep", "x=1:150:1"], "at most 150 bots"),
        ([POOR, GOOD, "--svg", "chart.svg"], "--svg draws a sweep"),
        ([POOR, "--sweep", "skill=1:3", "--svg", "mine.py"], "must end in .svg"),
        ([POOR, GOOD, "--games", 1], "One deal is 2 games"),
        ([POOR, GOOD, "--seats", 9], "seats, not 9"),
        ([POOR, GOOD, "--elo", "nan"], "--elo: Give a number"),
    ],
)
def test_a_mistake_is_named_before_anything_is_played(words, reason):
    result = league(*words)
    assert (result.exit_code, result.stdout) == (2, "")
    assert reason in result.stderr


def test_two_leagues_at_once_share_their_games_and_ctrl_c_loses_none(tmp_path):
    words = ["league", "count", GOOD, POOR, "--games", 100_000, "--json", "--cores", 1, "--seed"]
    with start(tmp_path, *words, "a") as one, start(tmp_path, *words, "b") as other:
        try:
            eventually(lambda: of_kept_results("COUNT(DISTINCT seed)") == 2)
        finally:
            for command in one, other:
                os.killpg(command.pid, signal.SIGINT)
        outputs = [command.communicate(timeout=60) for command in (one, other)]
    assert (one.returncode, other.returncode) == (130, 130)
    assert not any("Traceback" in stderr for _, stderr in outputs)
    assert list((tmp_path / "tmp").iterdir()) == []
    stopped = [json.loads(stdout) for stdout, _ in outputs]
    assert all(each["interrupted"] for each in stopped)
    kept = kept_games()
    assert max(each["games"] for each in stopped) == kept

    resumed = found_by(GOOD, POOR, "--games", kept + 4)
    assert (resumed["games"], resumed["new_games"]) == (kept + 4, 4)


def test_it_needs_no_django_and_nothing_that_only_linux_has(tmp_path):
    words = ["league", "count", POOR, "--sweep", "skill=0:1", "--games", 4, "--no-sandbox"]
    result = on_laptop(tmp_path, *words)
    assert result.returncode == 0, result.stderr
    assert "4 games at 2 seats" in result.stdout
