"""`arena play`, with real bots in the real sandbox."""

import gzip
import json
import re
import signal
import subprocess
import sys
from pathlib import Path

import pytest
import typer
from typer.testing import CliRunner

from engine.records import decode_record, verify_lines
from engine.referee.parallel import Pool
from tournaments.cli.play import play
from tournaments.cli.record_files import read_game
from tournaments.cli.recording import Recording

ROOT = Path(__file__).parents[3]
HOUSE = ["house:random", "house:greedy"]

app = typer.Typer()
app.command()(play)


def arena_play(*words):
    return CliRunner().invoke(app, [*map(str, words), "--deals", "2"], catch_exceptions=False)


def summary(*words):
    result = arena_play(*words, "--json")
    assert result.exit_code == 0
    return json.loads(result.stdout)


def test_the_table_shows_each_bot_and_the_seed():
    result = arena_play("cheeky-monkey", *HOUSE)
    assert result.exit_code == 0
    assert re.search(r"house:greedy +(-?\d+\.\d% +)+none", result.stdout)
    assert re.search(r"4 games.* Seed: [0-9a-f]{16}", result.stdout)
    assert result.stderr == ""


def test_parts_are_recorded_leg_by_leg_and_the_lead_has_an_interval(tmp_path):
    words = ["house:greedy", "house:random", "--seed", "b", "--keep-luck", "--record"]
    words += [str(tmp_path / "games"), "--deals", "12", "--part-deals", "6", "--cores", "1"]
    shown = CliRunner().invoke(app, ["hungry-monkey", *words]).stdout
    assert re.search(r"greedy against house:random: \+\d+ Elo \(95%: [+-]\d+ to \+\d+\)", shown)
    records = map(decode_record, (tmp_path / "games").read_bytes().splitlines())
    places = [(leg, deal, 6 if deal >= 6 else None) for leg in (0, 1) for deal in range(12)]
    assert [(each.leg, each.deal, each.first_deal) for each in records] == places


def test_json_reports_the_bots_in_the_order_typed(tmp_path):
    crasher = tmp_path / "crasher.py"
    crasher.write_text("import sys\nsys.exit('oops')")
    report = summary("hungry-monkey", crasher, *HOUSE, "--seed", "1")

    assert report["games"] == 6
    assert report["decisions"] > 0
    assert report["seconds"] > 0
    assert [bot["name"] for bot in report["bots"]] == [str(crasher), *HOUSE]
    assert [bot["faults"] for bot in report["bots"]] == [{"crash": 6}, {}, {}]
    assert report["bots"][0]["score"] == 0


def test_the_seed_that_is_shown_plays_the_match_again(tmp_path):
    first, again, other = (tmp_path / name for name in ("first", "again.gz", "other"))
    seed = summary("cheeky-monkey", *HOUSE, "--record", first)["seed"]
    summary("cheeky-monkey", *HOUSE, "--record", again, "--seed", seed)
    summary("cheeky-monkey", *HOUSE, "--record", other, "--seed", "any text, même ça")

    contents = [first.read_bytes(), gzip.decompress(again.read_bytes()), other.read_bytes()]
    games = [list(map(decode_record, content.splitlines())) for content in contents]
    assert games[0] == games[1] != games[2]
    assert verify_lines(first.read_bytes().splitlines()).ok == 4


def test_records_carry_notes_logs_and_faults_for_the_viewer(tmp_path):
    (tmp_path / "main.py").write_text(
        "from arena_kit import note, run\n"
        "run(lambda view, legal: note('why') or print('how') or 'dance')"
    )
    summary("cheeky-monkey", tmp_path, "house:greedy", "--record", tmp_path / "games")
    for game in map(read_game, (tmp_path / "games").read_text().splitlines()):
        [fault] = game.record.faults
        annotation = game.annotations[fault.at]
        assert "how\n" in annotation.log
        assert annotation.fault


def test_a_fault_is_explained_and_a_bots_text_stays_text(tmp_path):
    bot = tmp_path / "[bold]:cat:.py"
    bot.write_text("import sys\nsys.exit('\\x1b[2J[/red]last words')")
    result = arena_play("cheeky-monkey", bot, "house:greedy")

    assert result.exit_code == 0
    assert "[bold]:cat:.py: crash" in result.stdout
    assert "exited with status 1" in result.stdout
    assert r"| \x1b[2J[/red]last words" in result.stdout
    assert "\x1b" not in result.output


def test_the_bot_in_the_manual_plays_and_its_log_can_be_shown(tmp_path):
    manual = (ROOT / "docs/writing-a-bot.md").read_text(encoding="utf-8")
    source = re.search(r"```python\n(.*?)```", manual, re.DOTALL)[1]
    (tmp_path / "main.py").write_text(f"{source}print('goodbye', file=sys.stderr)")
    result = arena_play("hungry-monkey", tmp_path, "house:greedy", "--logs", "--json")

    assert json.loads(result.stdout)["bots"][0]["faults"] == {}
    assert "| goodbye" in result.stderr


@pytest.mark.parametrize(
    ("words", "reason"),
    [
        (["chess", *HOUSE], "Choose from: cheeky-monkey, hungry-monkey"),
        (["cheeky-monkey", "house:greedy"], "needs 2 to 6 bots, not 1"),
        (["cheeky-monkey", *HOUSE * 4], "needs 2 to 6 bots, not 8"),
        (["cheeky-monkey", "house:greedy", "house:boss"], "no house bot 'boss'"),
        (["cheeky-monkey", "house:greedy", "missing.py"], "Cannot read 'missing.py'"),
        (["cheeky-monkey", *HOUSE, "--record", "missing/games"], "Cannot write 'missing/games'"),
    ],
)
def test_a_mistake_is_named_before_anything_is_played(words, reason):
    result = arena_play(*words)
    assert (result.exit_code, result.stdout) == (2, "")
    assert reason in result.stderr


def test_playing_without_the_sandbox_comes_with_a_warning():
    result = arena_play("cheeky-monkey", *HOUSE, "--no-sandbox")
    assert result.exit_code == 0
    assert "no sandbox" in result.stderr


def test_a_match_that_cannot_be_played_keeps_the_old_records(tmp_path, monkeypatch):
    records = tmp_path / "games.jsonl"
    records.write_text("old")
    (tmp_path / "main.js").write_text("console.log()")
    monkeypatch.setenv("PATH", str(tmp_path))
    result = arena_play("cheeky-monkey", tmp_path, *HOUSE, "--record", records, "--no-sandbox")
    assert result.exit_code == 1
    assert "needs node, which is not on the PATH" in result.stderr
    assert records.read_text() == "old"


def test_ctrl_c_is_answered_and_leaves_no_empty_file(tmp_path, monkeypatch):
    monkeypatch.setattr(Recording, "add", lambda *_: signal.raise_signal(signal.SIGINT))
    result = arena_play("cheeky-monkey", *HOUSE, "--keep-luck", "--record", tmp_path / "games")
    assert (result.exit_code, list(tmp_path.iterdir())) == (130, [])
    assert "nothing was written to" in result.stderr


def test_ctrl_c_gives_the_scores_of_the_deals_that_every_leg_has_played(tmp_path, monkeypatch):
    def interrupt_the_last_part(pool, job, submit=Pool.submit):
        if (job.deals, job.legs) == (range(1, 2), range(1, 2)):
            signal.raise_signal(signal.SIGINT)
        submit(pool, job)

    (records := tmp_path / "games").write_text("old")
    words = ["--part-deals", 1, "--cores", 1, "--seed", "a", "--record", records, "--json"]
    monkeypatch.setattr(Pool, "submit", interrupt_the_last_part)
    result = arena_play("cheeky-monkey", *HOUSE, *words)
    found = json.loads(result.stdout)
    assert (result.exit_code, found["interrupted"], found["games"]) == (130, True, 2)
    assert [(bot["score"], bot["adjusted"]) for bot in found["bots"]] == [(0, None), (1, None)]
    assert "the scores of 1 of 2 deals, and nothing was written" in result.stderr
    assert records.read_text() == "old"


def test_the_command_loads_nothing_heavy_until_it_runs():
    source = "import sys, tournaments.cli.play; print({'django', 'engine'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", source], cwd=ROOT) == b"set()\n"
