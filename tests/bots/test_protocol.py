"""Every Python bot that comes with the project needs only the standard library and the kit."""

from pathlib import Path

import pytest

import bots
from arena_game import GAMES
from engine.programs import house_bots, house_program, read_path

from .conversation import converse, game_messages, replies, turns_of_a_game

STARTER = read_path(Path(bots.__file__).parent / "starters" / "python")


def actions(folder, program, slug, turns, bot_seed=1):
    process = converse(folder, program.files[program.entry], game_messages(slug, turns, bot_seed))
    return [reply["action"] for reply in replies(process)]


@pytest.mark.parametrize("slug", GAMES)
def test_each_bot_answers_every_turn_and_nothing_else_with_a_legal_action(slug, tmp_path):
    turns = turns_of_a_game(slug)
    for program in [STARTER, *(house_program(slug, name) for name in house_bots(slug))]:
        for turn, action in zip(turns, actions(tmp_path, program, slug, turns), strict=True):
            assert action in turn["legal"]


def test_the_bot_seed_decides_how_random_plays(tmp_path):
    slug = "cheeky-monkey"
    program, turns = house_program(slug, "random"), turns_of_a_game(slug)
    first, same, other = (actions(tmp_path, program, slug, turns, seed) for seed in (1, 1, 2))
    assert first == same != other
