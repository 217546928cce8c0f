"""A game is one folder, and the code around it serves every game alike."""

import re
from pathlib import Path

from arena_game import GAMES
from arena_game.folders import files_of

ROOT = Path(__file__).parents[2]
CODE = ["arena_game", "arena_games", "arena_kit", "bots", "deploy", "engine", "templates"]
CODE += ["tournaments"]
ARTWORK = re.compile(rb"games/[\w-]+/pieces/[\w-]+\.svg")


def test_no_code_outside_a_games_folder_names_the_game():
    files = files_of(ROOT, "run", "pyproject.toml", *(f"{folder}/**/*" for folder in CODE))
    for slug in GAMES:
        name = re.compile(re.sub("[-_]", r"[\\W_]?", slug).encode(), re.IGNORECASE)
        others = (path for path in files if not path.startswith(f"engine/games/{slug}/"))
        assert [path for path in others if name.search(ARTWORK.sub(b"", files[path]))] == []


def test_the_project_has_no_symbolic_link():
    paths = (path for top in (*CODE, "docs", "tests") for path in (ROOT / top).rglob("*"))
    assert [path for path in (*paths, *(ROOT / top for top in CODE)) if path.is_symlink()] == []
