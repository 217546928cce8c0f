import json
import os
import pty
import subprocess
import sys
from textwrap import dedent, indent

import pytest

from arena_game import GAMES
from tests.bots.conversation import converse, game_messages, replies, turns_of_a_game

CHEEKY = "cheeky-monkey"
TURNS = turns_of_a_game(CHEEKY)[:3]
TEMPLATE = """
import json, os, random, sys, time
{before}
from arena_kit import *
{after}
def choose(view, legal):
{body}
    return legal[0]
run(choose)
"""


@pytest.fixture
def talk(tmp_path):
    def talk(body="", before="", after="", messages=None):
        source = TEMPLATE.format(before=before, after=after, body=indent(dedent(body), "    "))
        return converse(tmp_path, source.encode(), messages or game_messages(CHEEKY, TURNS))

    return talk


def test_whatever_is_printed_goes_to_the_log(talk):
    process = talk(
        "print('thinking'); os.write(1, b'from C')",
        before="print('early')",
        after="print('loading', flush=True)",
    )
    assert replies(process) == [{"action": turn["legal"][0]} for turn in TURNS]
    assert all(text in process.stderr for text in ("early", "loading", "thinking", "from C"))


def test_a_script_that_imports_the_kit_keeps_its_output():
    command = [sys.executable, "-c", "import arena_kit; print('weights')"]
    assert subprocess.check_output(command, stdin=subprocess.DEVNULL) == b"weights\n"


def test_a_bot_started_from_a_terminal_says_how_to_play_it():
    keyboard, terminal = pty.openpty()
    command = [sys.executable, "-c", "import arena_kit; arena_kit.run(max)"]
    process = subprocess.run(command, stdin=terminal, capture_output=True, timeout=60)
    os.close(keyboard)
    os.close(terminal)
    assert b"arena play" in process.stderr


def test_each_game_seeds_random_from_its_bot_seed(talk):
    games = [game_messages(CHEEKY, TURNS[:1], bot_seed) for bot_seed in (1, 2, 1)]
    first, other, same = replies(
        talk("note(random.random())", messages=[message for game in games for message in game])
    )
    assert first == same != other


def test_notes_go_with_their_move_and_always_fit_in_a_reply(talk):
    body = """
        if not moves: note("odds", 0.5); note("é")
        if len(moves) == 1: note("\\ud800" + "\\0🐒" * 20_000)
        moves.append(view)
    """
    process = talk(body, after="moves = []")
    short, long, none = replies(process)
    assert short["note"] == "odds 0.5\né"
    assert long["note"].startswith("?\0🐒")
    assert len(process.stdout.encode()) < 16_000
    assert "note" not in none


def test_the_history_holds_every_event_of_this_game(talk):
    process = talk("print(json.dumps(history()))", messages=game_messages(CHEEKY, TURNS) * 2)
    histories = [json.loads(line) for line in process.stderr.splitlines()]
    assert histories[2] == histories[5] == [event for turn in TURNS for event in turn["events"]]


def test_the_time_left_falls_as_the_bot_thinks(talk):
    body = """
        before, until = time_left_ms(), time.process_time() + 0.005
        while time.process_time() < until: pass
        note(before, time_left_ms())
    """
    before, after = map(float, replies(talk(body))[0]["note"].split())
    assert after + 5 <= before <= 520


@pytest.mark.parametrize(("value", "hint"), [("None", "end in a return"), ("0", "['draw', ")])
def test_returning_something_other_than_an_action_is_explained(talk, value, hint):
    process = talk(f"return {value}")
    assert process.returncode == 1
    assert f"returned {value}, which is not an action" in process.stderr
    assert hint in process.stderr


@pytest.mark.parametrize("slug", GAMES)
def test_only_the_game_being_played_is_loaded(talk, slug):
    messages = game_messages(slug, turns_of_a_game(slug)[:1])
    process = talk(
        "sample_state(); print(*sys.modules)", after="print(*sys.modules)", messages=messages
    )
    at_start, in_play = process.stderr.splitlines()
    assert "monkey" not in at_start
    assert [other for other in GAMES if other.replace("-", "_") in in_play] == [slug]
