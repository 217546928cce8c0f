"""`arena rerun`, with real bots in the real sandbox."""

import json
import tracemalloc

import pytest
import typer
from typer.testing import CliRunner

from engine.records import encode_records
from tests.engine.referee.cast import bot, house, play
from tournaments.cli.rerun import rerun

app = typer.Typer()
app.command()(rerun)

# Its choice depends on every message that its process has had, but for the clock.
BY_MESSAGES = {
    "setup": "import zlib; seen = 0",
    "on_message": """
        for key in "time_ms", "move_ms", "reserve_ms": message.pop(key, 0)
        seen = zlib.crc32(json.dumps(message).encode(), seen)
    """,
}
CHOOSE = "reply = json.dumps(dict(action=message['legal'][seen % 2])).encode() + b'\\n'"
FIRST = (
    "log('why'); reply = json.dumps(dict(action=message['legal'][0], note='so')).encode() + b'\\n'"
)
CRASH = "if turns == 2: sys.exit('oops')"


def arena_rerun(folder, match, new, *words):
    (folder / "games.jsonl").write_bytes(encode_records(match.records))
    (folder / "new.py").write_bytes(new.program.files["main.py"])
    words = [folder / "games.jsonl", folder / "new.py", "--move-ms", 1000, *words]
    return CliRunner().invoke(app, list(map(str, words)), catch_exceptions=False)


@pytest.fixture(scope="module")
def crashed():
    return play(bot(CRASH, name="owner/new"), bot(name="other/rival"), deals=2)


def test_the_same_code_gets_the_same_messages(tmp_path):
    old = bot(CHOOSE, name="owner/new", **BY_MESSAGES)
    match = play(old, house(game="hungry-monkey"), bot(), game="hungry-monkey", deals=2)
    found = json.loads(arena_rerun(tmp_path, match, old, "--json").stdout)
    assert (found["games"], found["changed"], found["fault"], found["moves"]) == (6, 0, 0, [])
    assert found["same"] > 30


def test_a_changed_choice_is_shown_with_its_note_and_log(tmp_path, crashed):
    result = arena_rerun(tmp_path, crashed, bot(FIRST), "--as", "rival")
    assert "was stop, now draw\n    New note: so\n    | why\n" in result.stdout
    assert result.stdout.count("  Move ") == 10
    assert "add --all" in result.stdout
    assert "in the place of other/rival, over 4 games" in result.stdout


def test_a_fault_is_found_fixed_or_still_there(tmp_path, crashed):
    at = crashed.records[0].faults[0].at
    fixed = arena_rerun(tmp_path, crashed, bot()).stdout
    assert f"Move {at + 1}: was a fault (crash), now stop" in fixed
    assert "Games with a fault: 0 now, 4 before" in fixed

    one = arena_rerun(tmp_path, crashed, bot(CRASH), "--deal", 1, "--leg", 1).stdout
    assert one.startswith("Deal 1, leg 1 (line 1): seat 0, ranked 2 of 2")
    assert f"Move {at + 1}: was a fault (crash), still a fault (crash)" in one
    assert "| oops" in one


def test_one_move_is_shown_in_full_even_if_it_is_unchanged(tmp_path, crashed):
    move = crashed.records[0].actions.index("stop") + 1
    result = arena_rerun(tmp_path, crashed, bot(), "--deal", 1, "--leg", 1, "--move", move)
    assert f"Move {move}: was stop, still stop\n    View: {{" in result.stdout
    assert "Legal: draw, stop" in result.stdout


@pytest.mark.parametrize(
    ("words", "reason"),
    [
        (["--as", "nobody"], "one of: other/rival, owner/new"),
        (["--deal", 9], "has deal 9"),
        (["--move", 3], "needs one game, not 4"),
    ],
)
def test_a_choice_that_fits_no_game_is_named(tmp_path, crashed, words, reason):
    result = arena_rerun(tmp_path, crashed, bot(), *words)
    assert (result.exit_code, result.stdout) == (2, "")
    assert reason in result.stderr


def test_a_long_file_is_never_all_in_memory(tmp_path):
    match = play(bot(name="owner/new"), bot(name="other/rival"), deals=1)
    arena_rerun(tmp_path, match, bot())  # so that no import is measured
    game = json.loads(encode_records(match.records[:1]))
    line = json.dumps(game | {"annotations": {0: {"log": "x" * 1_000_000}}})
    file = tmp_path / "games.jsonl"
    file.write_text(f"{line}\n" * 30)
    tracemalloc.start()
    try:
        result = CliRunner().invoke(app, [str(file), "house:random", "--json"])
        peak = tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()
    assert json.loads(result.stdout)["games"] == 30
    assert peak < file.stat().st_size / 2
