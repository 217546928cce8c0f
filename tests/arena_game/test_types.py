"""mypy cannot follow a folder to its import name, so it is given the games as packages."""

import io
import shutil
import subprocess
import sys
import zipfile

from arena_game import GAMES
from arena_game.catalogue import python_name
from tournaments.tools import wheel


def test_every_games_source_passes_mypy_which_sees_its_kit_in_the_tools(tmp_path):
    with zipfile.ZipFile(io.BytesIO(wheel.wheel(wheel.FILENAME))) as archive:
        archive.extractall(tmp_path)
    for slug in GAMES:
        package = tmp_path / "arena_games" / python_name(slug)
        shutil.copytree(tmp_path / "engine/games" / slug, package, dirs_exist_ok=True)
    command = [sys.executable, "-m", "mypy", "--strict", "--no-namespace-packages", "-p"]
    for house in tmp_path.glob("arena_games/*/house"):
        (house / "__init__.py").touch()
    command += ["arena_games", "--follow-imports=silent", "--cache-dir=/dev/null"]
    result = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)
    assert result.returncode == 0, result.stdout + result.stderr
