"""Games from ARENA_GAMES, in commands that are processes of their own."""

import json

import pytest

from tests.support.games import COUNTING, write_folder
from tests.tournaments.cli.laptop import on_laptop, start


def test_an_added_game_is_listed_and_played_by_every_process_of_a_comparison(tmp_path):
    write_folder(tmp_path / "own/count", COUNTING | {"game.toml": "seats = [2, 3]"})
    listed = json.loads(on_laptop(tmp_path, "games", "--json", ARENA_GAMES="own").stdout)["games"]
    assert [game["slug"] for game in listed] == ["cheeky-monkey", "count", "hungry-monkey"]
    assert listed[1] == {"slug": "count", "title": "Count", "summary": "", "seats": [2, 3]}
    words = ["count", "house:random", "house:random", "--max-deals", "60", "--json", "--no-sandbox"]
    assert json.loads(on_laptop(tmp_path, "compare", *words, ARENA_GAMES="own").stdout)["games"]


@pytest.mark.parametrize(
    "words", [["games"], ["play", "count", "house:random"], ["serve"], ["manage", "check"]]
)
def test_a_broken_folder_stops_a_command_with_its_cause(tmp_path, words):
    folder = write_folder(tmp_path / "own/count", COUNTING | {"rules.py": ""})
    with start(tmp_path, *words, ARENA_GAMES="own", ARENA_DATA="data") as command:
        try:
            _, told = command.communicate(timeout=60)
        finally:
            command.terminate()
    assert command.returncode == 2
    assert told.startswith(f"The game in {folder} cannot be used: its rules must hold one")
