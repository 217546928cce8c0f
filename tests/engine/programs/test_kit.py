import pytest

from arena_game import GAMES
from arena_game.catalogue import python_name
from engine.programs import Program
from engine.programs.kit import kit_files
from engine.referee import Contender
from engine.sandbox import Sandbox
from engine.sandbox.unsandboxed import Unsandboxed
from tests.engine.referee.cast import faults, play
from tests.engine.sandbox.running import run
from tests.support.games import COUNTING


def test_the_kit_carries_the_referees_own_rules_and_no_other_part_of_a_game():
    files = kit_files()
    for slug, game in GAMES.items():
        start = f"arena_games/{python_name(slug)}/"
        carried = {path.removeprefix(start): files[path] for path in files if start in path}
        own = [game.folder / "kit.py", game.folder / "encoder.py", *game.folder.glob("rules/*.py")]
        assert carried.pop("__init__.py") == b""
        assert carried == {str(path.relative_to(game.folder)): path.read_bytes() for path in own}


def test_a_bot_reads_no_folder_and_loads_only_its_own_game():
    source = """
        import arena_kit.cheeky_monkey
        game = arena_kit.games.GAMES["cheeky-monkey"]
        slow = {"tomllib", "pathlib", "hashlib", "importlib.metadata", "arena_games.hungry_monkey"}
        print(game.digest, game.anchor, *slow & {*sys.modules}, file=sys.__stdout__)
    """
    assert run(source) == [GAMES["cheeky-monkey"].digest, "greedy"]


@pytest.mark.parametrize("launcher", [Sandbox(), Unsandboxed()], ids=["sandboxed", "unsandboxed"])
def test_a_bot_has_the_rules_and_kit_of_an_added_game(add_game, launcher):
    add_game("broken", COUNTING | {"kit.py": "def"})
    rules = {"rules/__init__.py": COUNTING["rules.py"], "rules/words.txt": "five"}
    add_game("count-up", {"game.toml": "", "kit.py": "from .rules import GOAL", **rules})
    source = """
        from importlib.resources import files
        from arena_kit.count_up import GOAL
        from arena_kit.games import GAMES
        word = files("arena_games.count_up.rules").joinpath("words.txt").read_text()
        print(GOAL, word, *GAMES["count-up"].deal(2, b"").legal_actions(), file=sys.__stdout__)
    """
    assert run(source, {}, launcher) == ["5", "five", "1", "2"]


def test_the_kit_works_on_the_sandboxs_python():
    source = b"import arena_kit as k; k.run(lambda *_: k.sample_state().legal_actions()[0])"
    program = Program({"main.py": source}, "main.py")
    assert not faults(play(Contender("kit", program), game="hungry-monkey"))
