"""Every bot that comes with the project runs alone, on the standard library."""

import json
import subprocess
import sys
from pathlib import Path

import pytest

import bots
from engine.games import GAMES
from engine.programs import house_bots, house_program, read_path
from tests.engine.games.playing import random_steps, seed

STARTER = read_path(Path(bots.__file__).parent / "starters" / "python")


def turns_of_a_game(slug):
    return [
        {"type": "turn", "view": state.view(state.seat), "legal": state.legal_actions()}
        for state in random_steps(GAMES[slug].deal(3, seed(0)), 0)
        if len(state.legal_actions()) > 1
    ]


def replies(program, turns, bot_seed=1):
    messages = [{"type": "start", "bot_seed": bot_seed}, {"type": "news"}, *turns, {"type": "end"}]
    output = subprocess.check_output(
        [sys.executable, "-I", "-S", "-c", program.files[program.entry]],
        input="".join(json.dumps(message) + "\n" for message in messages),
        text=True,
        timeout=60,
    )
    return [json.loads(line)["action"] for line in output.splitlines()]


@pytest.mark.parametrize("slug", GAMES)
def test_each_bot_answers_every_turn_and_nothing_else_with_a_legal_action(slug):
    turns = turns_of_a_game(slug)
    for program in [STARTER, *(house_program(slug, name) for name in house_bots(slug))]:
        for turn, action in zip(turns, replies(program, turns), strict=True):
            assert action in turn["legal"]


def test_the_bot_seed_decides_how_random_plays():
    program, turns = house_program("cheeky-monkey", "random"), turns_of_a_game("cheeky-monkey")
    assert replies(program, turns, 1) == replies(program, turns, 1) != replies(program, turns, 2)
