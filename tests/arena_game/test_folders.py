"""One game's folder: what it sets, and how a mistake in it is told."""

import re
from importlib import import_module
from pathlib import Path

import pytest

from arena_game import GAMES, GameFolderError, RulesError
from arena_game.folders import read_folder, using_folder
from arena_game.manifest import READERS
from engine.game_parts import load_parts
from engine.programs import house_bots, house_program
from tests.support.games import COUNTING, write_folder

RULES = COUNTING["rules.py"]
EVERY_KEY = """\ufeff
title = "Zählen"
summary = "Be first to five."
seats = [6, 3, 4]
ladders = 6
move_ms = 100
reserve_ms = 0
memory_mb = 128
deals = 10
move_cap = 50
points = [-1, 2.5]
anchor = "one"
"""


def test_an_empty_manifest_is_enough(add_game):
    game = add_game("count_up-2", COUNTING)
    load_parts(game)
    assert GAMES["count_up-2"] is game
    assert (game.title, game.table_sizes, game.ladders) == ("Count Up 2", (2,), (2,))
    assert (game.points, game.has_secrets, game.can_sample) == (None, True, False)
    with pytest.raises(RulesError, match="is for 2 seats, not 3"):
        game.deal(3, b"")


def test_every_key_sets_an_attribute(add_game):
    game = add_game("count", COUNTING | {"game.toml": EVERY_KEY, "house/one.py": "print(1)"})
    load_parts(game)
    assert (game.title, game.summary, game.anchor) == ("Zählen", "Be first to five.", "one")
    assert (game.table_sizes, game.sizes_in_words, game.ladders) == ((3, 4, 6), "3, 4 or 6", (6,))
    assert (game.move_ms, game.reserve_ms, game.memory_mb, game.deals) == (100, 0, 128, 10)
    assert (game.move_cap, game.points) == (50, (-1, 2.5))
    assert {"one", "random"} <= {*house_bots("count")}


def test_the_manual_has_every_key():
    manual = (Path(__file__).parents[2] / "docs/game-folders.md").read_text()
    assert re.findall(r"(?m)^\| `(\w+)` \|", manual) == list(READERS)


@pytest.mark.parametrize(
    ("files", "cause"),
    [
        ({"game.toml": None}, "it has no game.toml"),
        ({"game.toml": "title = Count"}, "game.toml is not TOML.*line 1"),
        ({"game.toml": "seat = 2"}, "unknown key `seat`. Did you mean `seats`"),
        ({"game.toml": "[clock]"}, "unknown key `clock`. The keys are title, "),
        ({"game.toml": "title = ' '"}, "`title` as ' ', but it must be one line of text"),
        ({"game.toml": "seats = 1"}, "`seats` as 1, but it must be a number of seats from 2 to 6"),
        ({"game.toml": "seats = []"}, "`seats` as "),
        ({"game.toml": "deals = true"}, "`deals` as True, but it must be a whole number"),
        ({"game.toml": "points = [3, 3]"}, "`points` as .* the least and then the most"),
        ({"game.toml": "points = [0, inf]"}, "`points` as "),
        ({"game.toml": "ladders = [2, 4]"}, "`ladders` has 4, but the game is for 2 seats"),
        ({"game.toml": "anchor = 'greedy'"}, "anchor, 'greedy', is none of its house bots"),
        ({"rules.py": None}, "it has no rules.py"),
        ({"rules.py": "def"}, r'rules.py", line 1\n[^$]*SyntaxError'),
        ({"rules.py": "import nonesuch"}, r'last\):\n.*rules.py", line 1[^$]*named .nonesuch'),
        ({"rules.py": "from arena_game import Game"}, "one subclass of .*Found: none"),
        ({"rules.py": f"{RULES}class Other(Game): pass"}, "Found: Counting and Other"),
        ({"rules.py": RULES.replace("def replay", "def other")}, "Counting lacks .*: replay"),
        ({"rules.py": f"{RULES}    def __init__(self): 1 / 0"}, "ZeroDivisionError"),
        ({"rules.py": f"{RULES}from . import cards", "cards.py": ""}, "import cards, which bots"),
        ({"kit.py": "def"}, "kit.py is not Python.*line 1"),
        ({"house/one.py": "def"}, "house/one.py is not Python"),
        ({"scene.py": ""}, "its scene must hold a function draw"),
    ],
)
def test_a_broken_folder_is_refused_with_its_path_and_the_cause(tmp_path, files, cause):
    files = {name: text for name, text in (COUNTING | files).items() if text is not None}
    folder = write_folder(tmp_path / "count", files)
    with pytest.raises(GameFolderError, match=cause) as refusal, using_folder(folder) as game:
        load_parts(game)
    assert str(folder) in str(refusal.value)
    assert "count" not in GAMES


@pytest.mark.parametrize(
    ("slug", "cause"),
    [
        ("Count Up", "small letters, digits"),
        ("cheeky_monkey", "too like that of the game cheeky-monkey"),
        ("turn", "cannot be arena_kit.turn"),
    ],
)
def test_a_name_that_cannot_be_used_is_refused(add_game, slug, cause):
    with pytest.raises(GameFolderError, match=cause):
        load_parts(add_game(slug, COUNTING | {"kit.py": ""}))


@pytest.mark.parametrize(
    ("files", "is_the_same"),
    [
        ({"game.toml": "title = 'Other'\nmove_ms = 5\nseats = 2"}, True),
        ({"README.md": "#", "house/one.py": "", "kit.py": "", "rules/__pycache__/a": ""}, True),
        ({"game.toml": "move_cap = 9"}, False),
        ({"game.toml": "points = [0, 1]"}, False),
        ({"rules.py": RULES.replace("5", "6")}, False),
        ({"rules/words.txt": "five"}, False),
    ],
)
def test_the_digest_follows_what_decides_play(tmp_path, files, is_the_same):
    first = read_folder(write_folder(tmp_path / "a", COUNTING), "count")
    second = read_folder(write_folder(tmp_path / "b", COUNTING | files), "count")
    assert (first["digest"] == second["digest"]) == is_the_same


def test_a_folder_can_stand_in_for_the_game_of_its_name(tmp_path):
    before, kit = GAMES["cheeky-monkey"], import_module("arena_kit.cheeky_monkey")
    folder = write_folder(tmp_path / "cheeky-monkey", COUNTING | {"kit.py": "GAME = 'other'"})
    with using_folder(folder) as game:
        assert game.deal(2, b"").legal_actions() == ["1", "2"]
        assert import_module("arena_kit.cheeky_monkey").GAME == "other"
    assert type(GAMES["cheeky-monkey"]) is type(before)
    assert import_module("arena_kit.cheeky_monkey") is kit


@pytest.mark.parametrize(
    ("slug", "name", "digest"),
    [
        ("cheeky-monkey", "greedy", "0070e881f9c0"),
        ("cheeky-monkey", "expert", "309075e5131f"),
        ("hungry-monkey", "greedy", "59ccaaa31202"),
        ("hungry-monkey", "expert", "6ebc5699e1fb"),
    ],
)
def test_the_house_bots_are_the_released_files(slug, name, digest):
    """Any change, even of a space, makes a new version on every arena."""
    assert house_program(slug, name).digest.startswith(digest)
