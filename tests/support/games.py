"""Games that a test adds to the arena's own."""

import shutil
from contextlib import ExitStack

import pytest

from arena_game.folders import drawings, using_folder

# The files of a small game on the full contract. Whoever counts to the goal wins.
COUNTING = {
    "game.toml": "",
    "rules.py": """
from copy import deepcopy

from arena_game import Game, IllegalActionError, State

GOAL = 5


class Count(State):
    def __init__(self, players):
        self.players, self.seat, self.over, self.actions, self.chance = players, 0, False, [], []

    def legal_actions(self):
        return [] if self.over else ["1", "2"]

    def apply(self, action):
        if action not in self.legal_actions():
            raise IllegalActionError(action)
        self.actions.append(action)
        self.over = self.view(0)["count"] >= GOAL
        self.seat = (self.seat + (not self.over)) % self.players

    def copy(self):
        return deepcopy(self)

    def view(self, seat):
        return {"count": sum(map(int, self.actions))}

    def events(self, seat, since=0):
        told = [{"seat": at % self.players, "action": each} for at, each in enumerate(self.actions)]
        return told[since:]

    def ranks(self):
        return [1 if seat == self.seat else 2 for seat in range(self.players)]


class Counting(Game):
    def deal(self, players, seed):
        self.check_table_size(players)
        return Count(players)

    def replay(self, players, chance):
        return self.deal(players, b"")
""",
}


def write_folder(folder, files):
    """`files` has texts by their paths."""
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text, encoding="utf-8")
        # Python would take a file of the same size and second for the one that it has cached.
        shutil.rmtree((folder / name).parent / "__pycache__", ignore_errors=True)
    return folder


@pytest.fixture
def add_game(tmp_path_factory, monkeypatch, settings):
    """`add_game(slug, files, copy_of=folder)` writes a game's folder, and returns its Game.

    Until the test ends it is in GAMES, in the kit and the static files, and in the ARENA_GAMES of
    any process that the test starts.
    """
    home, own_static = tmp_path_factory.mktemp("games"), settings.STATICFILES_DIRS[0]

    def add(slug, files=None, *, copy_of=None):
        if copy_of:
            shutil.copytree(copy_of, home / slug)
        game = added.enter_context(using_folder(write_folder(home / slug, files or {})))
        monkeypatch.setenv("ARENA_GAMES", str(home))
        settings.STATICFILES_DIRS = [own_static, *drawings().items()]
        return game

    with ExitStack() as added:
        yield add
