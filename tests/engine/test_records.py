"""Records, and `arena verify`, which checks a file of them."""

import gzip
import json

import pytest
from typer.testing import CliRunner

from arena_game import GAMES
from engine.records import FaultMark, GameRecord, encode_records, verify_lines
from tournaments.cli import app

from .games.playing import random_game


def written(slug, **match_fields):
    record = GameRecord.of(GAMES[slug], random_game(GAMES[slug], 2, 0), **match_fields)
    return json.loads(encode_records([record]))


CHEEKY, HUNGRY = written("cheeky-monkey"), written("hungry-monkey")
GOOD = json.dumps(CHEEKY).encode()
FAULT = {"seat": 1, "kind": "crash", "at": 3}


def test_absent_keys_are_left_out():
    assert list(HUNGRY) == ["format", "game", "players", "chance", "actions", "ranks"]
    assert list(CHEEKY) == [*HUNGRY, "scores"]


def test_a_match_game_keeps_its_zeros_and_its_empty_list_of_faults():
    fields = {"deal": 0, "leg": 0, "bots": ["a", "b"], "faults": []}
    assert written("hungry-monkey", **fields) == HUNGRY | fields


def test_true_records_pass_with_faults_and_unknown_keys():
    faulted = written("cheeky-monkey", faults=[FaultMark(1, "crash", 3)])
    assert faulted["faults"] == [FAULT]
    result = verify_lines(map(json.dumps, [faulted, HUNGRY | {"weather": "fine"}]))
    assert (result.ok, result.bad) == (2, [])


@pytest.mark.parametrize(
    ("record", "reason"),
    [
        ({"format": 2}, "Format 2 is unknown"),
        ([], "not a game record"),
        (CHEEKY | {"players": "2"}, "$.players"),
        (CHEEKY | {"game": "chess\x1b[2J"}, r"'chess\x1b[2J' is not one of"),
        (CHEEKY | {"players": 7}, "2 to 6 seats, not 7"),
        (CHEEKY | {"actions": ["draw", "tuck"]}, "actions[1], by seat 0: 'tuck' is not a legal"),
        (CHEEKY | {"chance": ["unicorn"]}, "no chip called 'unicorn'"),
        (CHEEKY | {"chance": CHEEKY["chance"][:-1]}, "no chip left"),
        (CHEEKY | {"chance": [*CHEEKY["chance"], "seal"]}, "never used"),
        (
            CHEEKY | {"chance": ["seal"] * 5, "actions": ["draw", "stop", "stack seal"] * 5},
            "holds no seal",
        ),
        (HUNGRY | {"chance": ["M"] * 72}, "six each"),
        (HUNGRY | {"actions": HUNGRY["actions"][:-1]}, "unfinished"),
        (HUNGRY | {"actions": [*HUNGRY["actions"], "take"]}, "after the end"),
        (HUNGRY | {"ranks": [1, 1]}, "the record has [1, 1]"),
        ({key: HUNGRY[key] for key in HUNGRY if key != "ranks"}, "missing required field `ranks`"),
        (CHEEKY | {"scores": [99, 0]}, "the record has [99, 0]"),
        (CHEEKY | {"scores": None}, "the record has none"),
        (HUNGRY | {"scores": [1, 0]}, "scores as none"),
        (HUNGRY | {"deal": -1}, "$.deal"),
        (HUNGRY | {"bots": ["a"]}, "1 bots for 2 seats"),
        (HUNGRY | {"faults": [FAULT | {"seat": 2}]}, "seat 2, which does not exist"),
        (HUNGRY | {"faults": [FAULT | {"kind": "rude"}]}, "not a kind of fault"),
        (HUNGRY | {"faults": [FAULT | {"at": 9999}]}, "outside the game"),
        (HUNGRY | {"faults": [FAULT | {"at": -1}]}, "outside the game"),
        (HUNGRY | {"faults": [FAULT, FAULT]}, "more than one fault"),
    ],
)
def test_a_wrong_record_is_given_its_reason(record, reason):
    [bad] = verify_lines([json.dumps(record)]).bad
    assert reason in bad.reason


@pytest.mark.parametrize(
    "line",
    [GOOD[:-9], GOOD * 2, GOOD.replace(b"seal", b"\xff"), b'{"x":' + b"[" * 100_000],
    ids=["cut short", "two in a line", "not UTF-8", "endlessly nested"],
)
def test_broken_json_spoils_only_its_own_line(line):
    result = verify_lines([GOOD, b"\n", line, GOOD])
    assert (result.ok, [bad.line for bad in result.bad]) == (2, [3])
    assert "not valid JSON" in result.bad[0].reason


def run_verify(path, content, *options):
    if content is not None:
        path.write_bytes(content)
    return CliRunner().invoke(app, ["verify", str(path), *options])


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("clean.jsonl", GOOD + b"\n" + GOOD + b"\n"),
        ("windows.jsonl", b"\xef\xbb\xbf" + GOOD + b"\r\n \r\n" + GOOD),
        ("packed.jsonl.gz", gzip.compress(GOOD + b"\n" + GOOD)),
    ],
    ids=["clean", "windows", "gzip"],
)
def test_the_command_reads_a_file_however_it_was_saved(tmp_path, name, content):
    result = run_verify(tmp_path / name, content, "--json")
    assert (result.exit_code, json.loads(result.stdout)) == (0, {"ok": 2, "bad": []})


def test_the_command_names_each_wrong_line_and_exits_1(tmp_path):
    result = run_verify(tmp_path / "games.jsonl", GOOD + b"\n\xff\n")
    assert result.exit_code == 1
    assert result.stdout.startswith("Line 2: ")
    assert "1 right, 1 wrong" in result.stdout


@pytest.mark.parametrize(
    ("name", "content", "reason"),
    [
        ("missing.jsonl", None, "No such file"),
        ("blank.jsonl", b"\n\n", "no game records"),
        ("cut.jsonl.gz", gzip.compress(GOOD)[:-20], "not a whole gzip file"),
    ],
    ids=["missing", "blank", "cut"],
)
def test_the_command_refuses_a_file_with_nothing_to_check(tmp_path, name, content, reason):
    result = run_verify(tmp_path / name, content)
    assert result.exit_code == 2
    assert reason in result.stderr
