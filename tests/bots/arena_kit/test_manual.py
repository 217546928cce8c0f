"""The examples in docs/python-kit.md, run as they are written."""

import re
from pathlib import Path

import pytest

from engine.programs import Program
from engine.referee import Contender
from tests.bots.conversation import converse
from tests.engine.referee.cast import faults, play

MANUAL = Path(__file__).parents[3] / "docs" / "python-kit.md"
*BOTS, SCRIPT = re.findall(r"```python\n(.*?)```", MANUAL.read_text(), re.DOTALL)


@pytest.mark.parametrize("source", BOTS, ids=range(len(BOTS)))
def test_each_bot_plays_a_match_without_a_fault(source):
    game = re.search(r"arena_kit\.(\w+)", source)[1].replace("_", "-")
    match = play(Contender("example", Program({"main.py": source.encode()}, "main.py")), game=game)
    assert not faults(match)


def test_the_script_plays_a_game_to_its_end(tmp_path):
    process = converse(tmp_path, SCRIPT.encode(), [])
    assert re.fullmatch(r"\[[12], [12]\]\n", process.stderr)
