"""Where games come from."""

import pytest

from arena_game import GameFolderError
from arena_game.installed import installed_games
from tests.support.games import COUNTING, write_folder


@pytest.fixture
def home(tmp_path, monkeypatch):
    (tmp_path / "games").mkdir()
    monkeypatch.setenv("ARENA_GAMES", str(tmp_path / "games"))
    return tmp_path / "games"


@pytest.fixture
def install(tmp_path, monkeypatch):
    def with_entry_point(line):
        entry_points = f"[monkey_arena.games]\n{line}"
        info = {"METADATA": "Name: course\nVersion: 1", "entry_points.txt": entry_points}
        write_folder(tmp_path / "course-1.dist-info", info)
        monkeypatch.syspath_prepend(tmp_path)
        return write_folder(tmp_path / "course_game", COUNTING | {"__init__.py": ""})

    return with_entry_point


def test_games_come_from_the_arena_a_folder_and_packages(home, install):
    write_folder(home / "added", COUNTING)
    write_folder(home, {"notes.txt": "", ".git/config": "", "_draft/rules.py": ""})
    package = install("packaged = course_game")
    games = installed_games()
    assert list(games) == ["added", "cheeky-monkey", "hungry-monkey", "packaged"]
    assert (games["added"]["folder"], games["packaged"]["folder"]) == (home / "added", package)


@pytest.mark.parametrize("slug", ["cheeky-monkey", "cheeky_monkey"])
def test_two_games_of_one_name_are_refused(home, slug):
    write_folder(home / slug, COUNTING)
    with pytest.raises(GameFolderError, match="Two games are called") as refusal:
        installed_games()
    assert str(home / slug) in str(refusal.value)
    assert "engine/games/cheeky-monkey" in str(refusal.value)


def test_a_setting_that_names_no_folder_of_games_is_refused(home):
    home.rmdir()
    with pytest.raises(GameFolderError, match=r"ARENA_GAMES names .*No such file"):
        installed_games()
    write_folder(home, COUNTING)
    with pytest.raises(GameFolderError, match="Name the folder that holds it"):
        installed_games()


@pytest.mark.parametrize("value", ["nonesuch", "nonesuch.game", "course_game:GAME"])
def test_an_entry_point_that_names_no_package_is_refused(install, value):
    install(f"packaged = {value}")
    with pytest.raises(GameFolderError, match=f"entry point packaged .* names {value}"):
        installed_games()
