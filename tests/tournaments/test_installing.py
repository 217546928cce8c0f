"""The project as pip installs it, with the checkout out of reach. Nothing is downloaded."""

import re
import shutil
import subprocess
import sys
import sysconfig
import venv
from pathlib import Path
from zipfile import ZipFile

import httpx
import pytest
from playwright.sync_api import expect

from tests.support import arena as support
from tests.support.examples import EXAMPLES
from tests.support.games import write_folder
from tests.support.waiting import eventually
from tests.tournaments.access_world import PASSWORD
from tests.tournaments.tables.test_in_a_browser import CLICK

CHECKOUT = Path(__file__).parents[2]
PACKAGES = ["arena_game", "arena_games", "arena_kit", "bots", "docs", "engine"]
PACKAGES += ["templates", "tournaments"]
OFFLINE = ["--quiet", "--no-index", "--no-deps", "--no-build-isolation", "--no-cache-dir"]
OWN_TESTS = r"engine/games/[^/]+/tests/"
GAME = "four-in-a-row"
COURSE = f"""
[build-system]
requires = ["hatchling"]
build-backend = "hatchling.build"

[project]
name = "our-course"
version = "1"
entry-points."monkey_arena.games".{GAME} = "our_course.game"
"""


def run(*command, **options):
    result = subprocess.run(command, capture_output=True, text=True, **options)
    assert result.returncode == 0, result.stderr
    return result.stdout


def files_in(folder):
    return set(run("find", *PACKAGES, "-type", "f", cwd=folder).splitlines())


@pytest.fixture(scope="module")
def repository(tmp_path_factory):
    """A clone of the working tree, committed or not, as Git for Windows makes it: with no links."""
    folder = tmp_path_factory.mktemp("repository")
    litter = shutil.ignore_patterns("__pycache__")
    for name in PACKAGES:
        shutil.copytree(CHECKOUT / name, folder / name, symlinks=True, ignore=litter)
    for name in ["pyproject.toml", "README.md", ".gitignore"]:
        shutil.copy(CHECKOUT / name, folder, follow_symlinks=False)
    author = ["-c", "user.name=test", "-c", "user.email=test@arena.test"]
    for step in (["init"], ["add", "."], ["commit", "--no-gpg-sign", "-m", "All"]):
        run("git", *author, *step, cwd=folder)
    run("git", "clone", "-c", "core.symlinks=false", ".", "clone", cwd=folder)
    return folder / "clone"


@pytest.fixture(scope="module")
def course(tmp_path_factory):
    """An organiser's package, whose game has only the settings and rules of the manual's guide."""
    folder = tmp_path_factory.mktemp("course")
    guide = EXAMPLES["connect-four"]
    game = {f"our_course/game/{n}": (guide / n).read_text() for n in ("game.toml", "rules.py")}
    return write_folder(folder, {"pyproject.toml": COURSE, "our_course/__init__.py": "", **game})


@pytest.fixture(scope="module")
def installed(tmp_path_factory, repository, course):
    """It borrows our libraries. Python reads no .pth file there, so it cannot find the checkout."""
    folder = tmp_path_factory.mktemp("installed")
    venv.create(folder, symlinks=True)
    [site] = folder.glob("lib/*/site-packages")
    (site / "borrowed.pth").write_text(sysconfig.get_path("purelib"))
    install = ["pip", "install", *OFFLINE, "--ignore-installed", "--no-compile"]
    run(folder / "bin/python", "-m", *install, repository, course, cwd=folder)
    return folder, site


def test_a_wheel_and_an_install_from_a_clone_hold_every_file(repository, installed, tmp_path):
    run(sys.executable, "-m", "hatchling", "build", "-t", "sdist", "-d", tmp_path, cwd=repository)
    run(sys.executable, "-m", "pip", "wheel", *OFFLINE, *tmp_path.glob("*.tar.gz"), cwd=tmp_path)
    with ZipFile(*tmp_path.glob("*.whl")) as wheel:
        wheel.extractall(tmp_path / "wheel")
    expected = {name for name in files_in(repository) if not re.match(OWN_TESTS, name)}
    assert files_in(tmp_path / "wheel") == expected
    for name in expected:
        assert (tmp_path / "wheel" / name).read_bytes() == (installed[1] / name).read_bytes()


def test_the_installed_command_runs_the_main_job(installed, tmp_path, monkeypatch, page):
    folder, site = installed
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(support, "ARENA", str(folder / "bin/arena"))
    with support.Arena(tmp_path, from_nothing=True) as arena:
        where = run(folder / "bin/python", "-c", "import engine; print(engine.__file__)")
        assert where.startswith(str(site))
        arena.command("new", "bot", "--game", "cheeky-monkey", "--lang", "python")
        assert arena.submit("bot", "first", arena.create_player("author"))["status"] == "active"
        eventually(lambda: arena.entries().get("author/first", {}).get("matches"))
        for path in ["", "docs/games/cheeky-monkey.md", "static/games/hungry-monkey/drawing.js"]:
            assert httpx.get(f"{arena.url}/{path}", trust_env=False).status_code == 200
        use_the_outside_game(arena, page)


def use_the_outside_game(arena, page):
    """From upload to a rating, a replay in a browser and a person's game."""
    token = arena.create_player("pupil")
    arena.command("new", "outside", "--game", GAME, "--lang", "python")
    assert arena.submit("outside", "bot", token, GAME)["status"] == "active"
    eventually(lambda: arena.entries(GAME).get("pupil/bot", {}).get("rated"))
    assert arena.entries(GAME)["house:search"]["elo"] == 1500

    page.goto(f"{arena.url}/bots/{GAME}/pupil/bot/matches/")
    page.locator("main a[href^='/matches/']").first.click()
    page.get_by_role("link", name="Watch the first game").click()
    expect(page.locator(".plain-grid td")).to_have_count(6 * 7)

    page.goto(f"{arena.url}/accounts/signup/")
    for name, value in {"username": "ada", "password1": PASSWORD, "password2": PASSWORD}.items():
        page.fill(f"[name={name}]", value)
    with page.expect_navigation():
        page.locator("main").get_by_role("button", name="Sign up").click()
    page.goto(f"{arena.url}/play/?game={GAME}&bot=pupil/bot")
    page.get_by_role("button", name="Start the game").click()
    page.check("#quick")
    page.evaluate(CLICK, 6 * 7)
    page.get_by_role("link", name="Watch the replay").click()
    expect(page.locator("h1")).to_contain_text("you came")
