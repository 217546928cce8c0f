"""`arena rerun` with --input, --debug and --no-clock, and what a breakpoint is told in a match."""

import json
import os
import subprocess
import sys
import zlib
from types import SimpleNamespace

import pytest
from msgspec.structs import replace

from arena_game import GAMES
from engine.programs import Program
from engine.records import encode_records
from engine.referee import Contender, Limits
from tests.engine.referee.cast import bot, first_fault, house, play

from .laptop import ARENA, ROOT
from .test_rerun import arena_rerun

ECHO = bot(on_message="import zlib; log(zlib.crc32(line.encode()))", name="new")
WITH_KIT = """
from arena_kit import param, run
RISK = param("risk", 0)
def choose(view, legal):
    {}
    return legal[-1]
run(choose)
"""
TOLD = Limits(move_ms=1000)  # as `arena_rerun` sets it


@pytest.fixture(scope="module")
def match():
    return play(ECHO, deals=2, limits=TOLD)


def own_moves(match):
    """The number and the view of each of its turns in the first game."""
    state = GAMES["cheeky-monkey"].replay(2, match.records[0].chance)
    for number, action in enumerate(match.records[0].actions, 1):
        if state.seat == 0 and len(state.legal_actions()) > 1:
            yield number, state.view(0)
        state.apply(action)


def test_the_input_is_what_the_referee_sent(tmp_path):
    match = play(
        ECHO, house(game="hungry-monkey"), game="hungry-monkey", deals=2, limits=TOLD, legs=range(1)
    )
    words = ["--input", "--leg", 1, "--deal"]
    first, second = (arena_rerun(tmp_path, match, ECHO, *words, deal).stdout for deal in (1, 2))
    both = arena_rerun(tmp_path, match, ECHO, *words, 2, "--with-earlier").stdout
    assert first + second == both
    sums = [str(zlib.crc32(line.encode())) for line in both.splitlines(keepends=True)]
    assert sums == match.bots[0].log.split()


def test_the_input_ends_at_the_move_or_at_the_fault(tmp_path, match):
    move, view = list(own_moves(match))[2]
    result = arena_rerun(tmp_path, match, ECHO, "--input", "--deal", 1, "--leg", 1, "--move", move)
    assert json.loads(result.stdout.splitlines()[-1])["view"] == view
    assert f"ends at move {move}: the bot's turn 3." in result.stderr

    crashed = play(bot("if turns == 2: sys.exit(1)", name="new"), deals=2, legs=range(1))
    result = arena_rerun(tmp_path, crashed, ECHO, "--input", "--deal", 2, "--with-earlier")
    assert [json.loads(line)["type"] for line in result.stdout.splitlines()] == [
        "start",
        "turn",
        "turn",
    ]


def test_a_line_chooses_a_game_among_several_matches_and_its_process_began_in_that_match(
    tmp_path, match
):
    twice = SimpleNamespace(records=2 * match.records, bots=match.bots)
    words = ["--input", "--with-earlier"]
    refused = arena_rerun(tmp_path, twice, ECHO, *words, "--deal", 2, "--leg", 1)
    assert "as in --lines 2." in refused.stderr
    first, second = (arena_rerun(tmp_path, twice, ECHO, *words, "--lines", n) for n in (2, 6))
    assert first.stdout.count('"type":"start"') == 2
    assert second.stdout == first.stdout


@pytest.mark.parametrize(
    ("words", "reason"),
    [
        (["--input"], "--input needs one game, not 4"),
        (["--input", "--json"], "Choose only one"),
        (["--with-earlier"], "goes with --input or --debug"),
        (["--input", "--deal", 1, "--leg", 1, "--move", 1], "Its nearest: 2, "),
        (["--debug", "--deal", 1, "--leg", 1], "add --no-sandbox"),
    ],
)
def test_a_mistake_is_named(tmp_path, match, words, reason):
    result = arena_rerun(tmp_path, match, ECHO, *words)
    assert (bool(result.exit_code), result.stdout) == (True, "")
    assert reason in result.stderr


@pytest.mark.parametrize("line", ["breakpoint()", "pass", "assert view != {view}"])
def test_pdb_stops_at_the_move(tmp_path, match, line):
    move, view = list(own_moves(match))[4]
    (tmp_path / "games").write_bytes(encode_records(match.records))
    (tmp_path / "new.py").write_text(WITH_KIT.format(line.format(view=view)))
    words = ["rerun", "games", "new.py,risk=7", "--debug", "--no-sandbox", "--deal=1", "--leg=1"]
    words += [] if "assert" in line else [f"--move={move}"]
    done = subprocess.run(
        [sys.executable, "-c", ARENA, *words],
        input="p RISK, view\ncontinue\n",
        cwd=tmp_path,
        env=os.environ | {"PYTHONPATH": str(ROOT)},
        capture_output=True,
        text=True,
        timeout=60,
        check=True,
    )
    assert done.stdout.count("(Pdb) ") == 2
    assert f"(Pdb) (7, {view})" in done.stdout


@pytest.mark.parametrize("uses_kit", [False, True])
def test_a_breakpoint_in_a_match_is_named_as_the_cause(uses_kit):
    program = Program({"main.py": WITH_KIT.format("breakpoint()").encode()}, "main.py")
    fault = first_fault(Contender("kit", program) if uses_kit else bot("breakpoint()"))
    assert fault.explanation.startswith("The bot stopped at breakpoint()")


def test_with_no_clock_a_bot_is_told_its_usual_time_and_is_never_late(tmp_path, match, monkeypatch):
    monkeypatch.setitem(vars(GAMES["cheeky-monkey"]), "reserve_ms", 1)
    slow = bot("assert message['time_ms'] == 2\nif turns == 2: spin(30)")
    words = ["--deal", 1, "--leg", 1, "--move-ms", 1, "--json"]
    timed, untimed = (
        json.loads(arena_rerun(tmp_path, match, slow, *words, *more).stdout)
        for more in ([], ["--no-clock"])
    )
    assert (timed["fault"], untimed["fault"], untimed["changed"]) == (1, 0, 0)


def test_each_part_of_a_leg_is_rerun_by_its_own_process(tmp_path, match):
    records = [replace(each, first_deal=each.deal or None) for each in match.records]
    once = bot("assert games == 1")
    result = arena_rerun(tmp_path, SimpleNamespace(records=records), once, "--json")
    assert json.loads(result.stdout)["fault"] == 0
