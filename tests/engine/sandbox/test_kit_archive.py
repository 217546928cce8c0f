import pytest

from engine.sandbox import Sandbox
from engine.sandbox.unsandboxed import Unsandboxed
from tests.engine.sandbox.running import run


@pytest.mark.parametrize("launcher", [Sandbox(), Unsandboxed()], ids=["sandboxed", "unsandboxed"])
def test_the_kit_and_a_bots_own_modules_import_whatever_their_names(launcher):
    own = {"engine.py": b"NAME = 'a'", "bot/__init__.py": b"NAME = 'b'", "bots/c.py": b"NAME = 'c'"}
    source = """
        import engine, bot, bots.c
        from arena_kit.games import GAMES
        print(engine.NAME, bot.NAME, bots.c.NAME, *GAMES, file=sys.__stdout__)
    """
    assert run(source, own, launcher) == ["a", "b", "c", "cheeky-monkey", "hungry-monkey"]
