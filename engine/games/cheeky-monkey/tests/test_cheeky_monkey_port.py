"""A port of the rules to JavaScript checks itself against `arena vectors`."""

import json
import subprocess
from pathlib import Path

from tournaments.cli.vectors import vectors

MISTAKES = [
    "no last turn",
    "tuck under nothing",
    "swap after a steal",
    "steal after a swap",
    "a tie gets the bonus",
    "no gap after a tie",
    "stack the last of two",
]


def test_a_true_port_passes_and_each_mistake_is_found(tmp_path):
    file = tmp_path / "vectors.jsonl"
    # With this seed, only the search for ambiguous actions keeps a game with the last mistake.
    vectors("cheeky-monkey", file, seats=6, games=1, tries=40, seed="5")
    port = ["node", Path(__file__).with_name("port.js"), file, "none", *MISTAKES]
    wrong_lines = json.loads(subprocess.check_output(port))
    assert [mistake for mistake, line in wrong_lines.items() if not line] == ["none"]
