"""What a game's rules print stays out of a command's answer."""

import json

from tests.support.games import COUNTING

from .laptop import start

NOISE = """
import sys
print("loading")
legal = Count.legal_actions
Count.legal_actions = lambda self: sys.stdout.write("asked\\n") and legal(self)
"""


def test_a_print_in_the_rules_goes_to_standard_error(tmp_path):
    folder = tmp_path / "games/count"
    folder.mkdir(parents=True)
    (folder / "game.toml").write_text(COUNTING["game.toml"])
    (folder / "rules.py").write_text(COUNTING["rules.py"] + NOISE)
    words = ["play", "count", "house:random", "house:random", "--deals", 1, "--json"]
    with start(tmp_path, *words, ARENA_GAMES=folder.parent) as command:
        stdout, stderr = command.communicate(timeout=60)
    assert json.loads(stdout)["games"] == 2
    assert set(stderr.split()) == {"loading", "asked"}
