from pathlib import Path

import engine.games
from engine.programs import Program
from engine.programs.kit import kit_files
from engine.referee import Contender
from tests.engine.referee.cast import faults, play


def test_the_kit_carries_the_referees_own_rules():
    rules = Path(engine.games.__file__).parent
    for path in rules.rglob("*.py"):
        assert kit_files()[f"arena_kit/games/{path.relative_to(rules)}"] == path.read_bytes()


def test_the_kit_works_on_the_sandboxs_python():
    source = b"import arena_kit as k; k.run(lambda *_: k.sample_state().legal_actions()[0])"
    program = Program({"main.py": source}, "main.py")
    assert not faults(play(Contender("kit", program), game="hungry-monkey"))
