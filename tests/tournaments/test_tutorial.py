"""The tutorial's commands as they are written, with the tools that a real arena serves."""

import ast
import json
import os
import re
import subprocess
import sys
from importlib import metadata
from pathlib import Path

import pytest
from packaging.requirements import Requirement

from tests.support.arena import Arena
from tests.support.waiting import eventually
from tournaments.pages import manual
from tournaments.tools import wheel

TUTORIAL = (manual.FOLDER / "tutorial.md").read_text()
# Each block is a new shell, so this carries the activated environment from one to the next.
SHELL = 'source "$HOME/exported"\n{}\nexport -p > "$HOME/exported"'


def link_libraries(names, folder):
    """In place of a download: these distributions and what they need, and nothing else."""
    for distribution in map(metadata.distribution, names):
        for top in {file.parts[0] for file in distribution.files} - {"..", "__pycache__"}:
            if not (folder / top).exists():
                (folder / top).symlink_to(distribution.locate_file(top))
        needs = map(Requirement, distribution.requires or ())
        link_libraries([n.name for n in needs if not n.marker or n.marker.evaluate()], folder)


@pytest.fixture
def laptop(tmp_path):
    """Runs shell commands in an empty home, with a bare Python and no package index."""
    for name in ("bin", "libraries"):
        (tmp_path / name).mkdir()
    (tmp_path / "exported").touch()
    (tmp_path / "bin" / "python3").symlink_to(Path(sys.executable).resolve())
    link_libraries([*wheel.DEPENDENCIES, "socksio"], tmp_path / "libraries")
    environment = {
        "HOME": str(tmp_path),
        "PATH": f"{tmp_path}/bin:{os.defpath}",
        "LANG": "C.UTF-8",
        "PYTHONPATH": str(tmp_path / "libraries"),
        "PIP_CONFIG_FILE": os.devnull,
        "PIP_NO_INDEX": "1",
        "BROWSER": "true",
    }

    def run(commands, typed=""):
        shell = ["bash", "-ec", SHELL.format(commands)]
        done = subprocess.run(
            shell, cwd=tmp_path, env=environment, input=typed, capture_output=True, text=True
        )
        assert done.returncode == 0, f"{commands}\n{done.stdout}\n{done.stderr}"
        return done.stdout

    return run


@pytest.fixture
def arena(tmp_path_factory):
    """Short matches would take longer to earn a rank, since each starts its bots anew."""
    with Arena(tmp_path_factory.mktemp("arena"), ladder_deals=25) as running:
        yield running


def test_the_tutorial_leads_from_nothing_to_a_ranked_bot(arena, laptop, tmp_path):
    token = arena.create_player("reader", "--staff")
    # Keep the one worker for the tutorial's ladder, and idle until there is a bot on it.
    for ladder in arena.api("ladders").json():
        assert arena.api(f"ladders/{ladder['slug']}/pause", token, "POST").is_success
    arena.api("tournaments/house-cup/cancel", token, "POST")

    shown = ""
    text = TUTORIAL.replace(manual.DEFAULT_ADDRESS, arena.url)
    for language, block in re.findall(r"```(\w+)\n(.*?)```", text, re.DOTALL):
        if language == "python":
            (tmp_path / "mybot" / "main.py").write_text(block)
            continue
        shown += laptop(block, typed=token)
        if "arena submit" in block:
            play_until_ranked(arena, token)

    assert "reader/mybot version 1 is active" in shown
    assert re.search(r"\n +\d( ~)? +\d(-\d)? +reader/mybot +1\d\d\d ", shown)
    assert "reader/mybot: log" in shown
    assert shown.count("Wrote 50 games") == 2
    assert "% risk" in (tmp_path / "latest.jsonl").read_text()
    assert arena.entries()["reader/mybot"]["fault_rate"] == 0
    check_the_installed_tools(laptop, tmp_path)


def play_until_ranked(arena, token):
    """Without the house's expert, which would use most of the time."""
    eventually(lambda: not arena.sql("SELECT 1 FROM submissions_version WHERE status = 'checking'"))
    expert = "SELECT id FROM submissions_bot WHERE name = 'expert'"
    arena.sql(f"UPDATE submissions_version SET status = 'retired' WHERE bot_id IN ({expert})")
    arena.api("ladders/cheeky-monkey/resume", token, "POST")
    # Asking the API ten times a second would cost more than the matches do.
    ranked = "SELECT 1 FROM ladders_rating WHERE version_id = ({}) AND NOT imprecise"
    eventually(lambda: arena.sql(ranked.format("SELECT MAX(id) FROM submissions_version")), 600)
    arena.api("ladders/cheeky-monkey/pause", token, "POST")


def check_the_installed_tools(laptop, home):
    """Commands import when they run, so each import is tried here, those in functions too."""
    [site] = home.glob("arena-tools/lib/*/site-packages")
    modules = set()
    for path in site.glob("tournaments/cli/[!_]*.py"):
        for node in ast.walk(ast.parse(path.read_text())):
            if isinstance(node, ast.Import):
                modules |= {alias.name for alias in node.names}
            elif isinstance(node, ast.ImportFrom):
                modules.add(node.module)
    laptop(f"python -c 'import {', '.join(modules - {'__future__'})}'")
    assert json.loads(laptop("arena verify latest.jsonl --json")) == {"ok": 50, "bad": []}
    assert "No module named" in laptop("! python -c 'import django' 2>&1")
    assert "the authors' tools alone" in laptop("! arena serve --port 0 2>&1")
