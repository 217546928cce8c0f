import io
import os
import subprocess
import sys
import venv
import zipfile
from email import message_from_bytes
from importlib.metadata import PathDistribution

import pytest
from hatchling.builders.wheel import WheelBuilder
from packaging.requirements import Requirement

from engine.languages.catalogue import BUILT_IN
from engine.programs.kit import kit_files
from tests.support.games import COUNTING
from tournaments.tools import wheel


@pytest.fixture
def unpacked():
    def unpack():
        with zipfile.ZipFile(io.BytesIO(wheel.wheel.__wrapped__(wheel.FILENAME))) as archive:
            return {name: archive.read(name) for name in archive.namelist()}

    return unpack


def test_the_wheel_is_small_and_has_the_whole_kit_but_nothing_of_the_server(unpacked):
    files = unpacked()
    assert len(wheel.wheel(wheel.FILENAME)) < 1_000_000
    assert {*kit_files(), "arena_kit/py.typed", "bots/starters/rust/main.rs"} < files.keys()
    assert [name for name in files if name.endswith(".pyc") or "/tests/" in name] == [
        "engine/new_game/files/tests/test_rules.py.template"  # which `arena new-game` writes out
    ]
    assert {name.split("/")[1] for name in files if name.startswith("tournaments/")} == {
        "__init__.py",
        "cli",
    }
    description = files[f"{wheel.NAME}-{wheel.SERVER.version}.dist-info/METADATA"]
    needs = message_from_bytes(description).get_all("Requires-Dist")
    assert len([each for each in needs if "extra ==" not in each]) == len(wheel.DEPENDENCIES)


def test_it_has_the_projects_extra_for_training(unpacked, tmp_path, monkeypatch):
    project = WheelBuilder(str(wheel.ROOT))  # what is installed may be older than pyproject.toml
    (tmp_path / "METADATA").write_text(project.config.core_metadata_constructor(project.metadata))
    monkeypatch.setattr(wheel, "SERVER", PathDistribution(tmp_path))
    told = message_from_bytes(unpacked()[f"{wheel.NAME}-{wheel.SERVER.version}.dist-info/METADATA"])
    extras = [Requirement(each) for each in told.get_all("Requires-Dist") if "extra ==" in each]
    assert told.get_all("Provides-Extra") == ["rl"]
    assert [each.name for each in extras] == ["gymnasium", "pettingzoo"]
    assert all(each.marker.evaluate({"extra": "rl"}) for each in extras)


def test_it_has_an_operators_new_languages_but_not_their_changes_to_ours(
    unpacked, tmp_path, monkeypatch
):
    python = (BUILT_IN / "python.toml").read_text()
    (tmp_path / "python.toml").write_text(f"{python}# for the arena's machines\n")
    (tmp_path / "hy.toml").write_text(python.replace('.py"', '.hy"'))
    (tmp_path / "hy").mkdir()
    (tmp_path / "hy" / "main.hy").write_text("(print)")
    monkeypatch.setenv("ARENA_LANGUAGES", str(tmp_path))
    files = unpacked()
    assert files["engine/languages/definitions/python.toml"].decode() == python
    assert {"engine/languages/definitions/hy.toml", "bots/starters/hy/main.hy"} < files.keys()


def test_the_tools_carry_an_added_game_but_not_its_other_files(add_game, monkeypatch, tmp_path):
    extras = {"kit.py": "from .rules import GOAL", "solution.py": "", "tests/test_it.py": ""}
    game = add_game("count-up", COUNTING | extras)
    monkeypatch.delenv("ARENA_GAMES")
    with zipfile.ZipFile(io.BytesIO(wheel.wheel.__wrapped__(wheel.FILENAME))) as archive:
        archive.extractall(tools := tmp_path / "tools")
    carried = {path.name for path in (tools / "engine/games/count-up").iterdir()}
    assert carried == {"game.toml", "rules.py", "kit.py"}
    code = (
        "import sys, arena_kit.count_up as kit; from arena_kit.games import GAMES;"
        "print(kit.GOAL, GAMES['count-up'].digest, file=sys.__stdout__)"
    )
    told = subprocess.check_output([sys.executable, "-S", "-c", code], cwd=tools, text=True)
    assert told.split() == ["5", game.digest]


@pytest.fixture
def change_the_tools(monkeypatch):
    def change(text):
        monkeypatch.setattr(wheel, "game_packages", lambda: {"arena_kit/news.txt": text})
        wheel.wheel.cache_clear()
        wheel.current_filename.cache_clear()

    monkeypatch.setattr(wheel, "CONTENTS", [])
    yield change
    wheel.wheel.cache_clear()
    wheel.current_filename.cache_clear()


@pytest.mark.sqlite_only
def test_the_same_pip_command_brings_tools_that_have_changed(
    live_server, change_the_tools, tmp_path
):
    venv.create(tmp_path)
    pip = [sys.executable, "-m", "pip", "--python", tmp_path / "bin/python", "install", "--quiet"]
    pip += ["--no-index", "--no-deps", "--cache-dir", tmp_path / "cache"]
    for news, *wanted in [
        (b"first", f"{live_server}/tools/{wheel.FILENAME}"),
        (b"second", "-r", f"{live_server}/tools/requirements.txt"),
        (b"third", "-r", f"{live_server}/tools/requirements.txt"),
    ]:
        change_the_tools(news)
        subprocess.run([*pip, *wanted], check=True, env={"PIP_CONFIG_FILE": os.devnull})
        assert next(tmp_path.glob("lib/*/site-packages/arena_kit/news.txt")).read_bytes() == news
