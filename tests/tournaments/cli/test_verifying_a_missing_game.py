"""`arena verify` does not call a tournament wrong because its game is not installed."""

import msgspec
from typer.testing import CliRunner

from engine.formats import Format, Rules, Setup
from engine.proof import Opening, new_seed, seed_hash
from tournaments.cli import app


def test_it_says_how_to_get_the_game(tmp_path):
    seed, setup = new_seed(), Setup(Format.ROUND_ROBIN)
    opening = Opening(int(max(Rules)), "Cup", "dice", 1, setup, seed, seed_hash(seed), [], [])
    (file := tmp_path / "cup.jsonl").write_bytes(msgspec.json.encode(opening))
    done = CliRunner().invoke(app, ["verify", str(file)])
    assert (done.exit_code, done.stdout) == (1, "")
    assert "cannot be checked. The game 'dice'" in done.stderr
    assert "ARENA_GAMES" in done.stderr
