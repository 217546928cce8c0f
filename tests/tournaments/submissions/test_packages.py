"""ARENA_PACKAGES, with onnxruntime as pip really installs it."""

import shutil
import tempfile
from pathlib import Path

import pytest

from engine.building import installing
from engine.building.installing import installed, read_requirements
from engine.programs import Program
from engine.sandbox import HostError
from engine.sandbox.packages import Package, Packages
from tests.support.cast import GAME, STARTER, active_version, program
from tests.support.hosts import a_host
from tournaments.configuration import Configuration, SettingError
from tournaments.jobs.sandbox import sandbox
from tournaments.jobs.toolchains import builder, report_languages
from tournaments.submissions.models import Source
from tournaments.submissions.uploads import submit

from .test_checks import checked

pytestmark = pytest.mark.sqlite_only

WANTED = ("onnxruntime==1.32.0",)
# The classifier of irises that comes with onnxruntime. A wrong answer or a write ends the bot.
CLASSIFIES = """
import os
import numpy, onnxruntime
from arena_kit import run

model = onnxruntime.InferenceSession("model.onnx")
FLOWERS = numpy.float32([[4.6, 3.6], [7.7, -9], [5.2, 4.1]])
assert not os.access(onnxruntime.__file__, os.W_OK)

def choose(view, legal):
    kinds = model.run(["label"], {"float_input": FLOWERS})[0]
    assert list(kinds) == [0, 2, 0]
    return legal[-1]

run(choose)
"""
WITHOUT_THEM = "import os\nassert not os.path.exists('/packages')\n" + STARTER.read_text()


@pytest.fixture(scope="module")
def home():
    """Where root keeps packages, as the tests' own folders are closed to the sandbox's user."""
    folder = Path(tempfile.mkdtemp(prefix="arena-packages-"))
    folder.chmod(0o755)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(installing, "ROOTS_HOME", folder)
        yield folder
    shutil.rmtree(folder)


@pytest.fixture
def packages(home, settings):
    def forget():
        sandbox.cache_clear()
        builder.cache_clear()

    settings.PACKAGES = WANTED
    forget()
    yield sandbox().packages
    forget()


def test_a_bot_with_an_onnx_model_passes_its_check_and_then_needs_the_package(packages, owner):
    model = (packages.folder / "onnxruntime/datasets/logreg_iris.onnx").read_bytes()
    bot = Program({"main.py": CLASSIFIES.encode(), "model.onnx": model}, "main.py")
    version = checked(submit(owner, GAME, "bot", bot))
    assert (version.status, version.reason) == ("active", "")
    assert "onnxruntime" in version.source.libraries


def test_other_bots_run_as_before_and_are_told_what_there_is(packages, owner, client_of):
    assert checked(submit(owner, GAME, "old", program(WITHOUT_THEM))).status == "active"
    assert "onnxruntime" in checked(submit(owner, GAME, "new", program("import torch"))).reason
    report_languages()
    assert "onnxruntime 1.32.0" in client_of(owner).get("/upload/").text


def test_the_owner_is_told_while_no_worker_has_the_bots_package(owner, rival, client_of):
    version = active_version(owner)
    Source.objects.update(libraries=["onnxruntime"])

    def is_told(player):
        page = client_of(player).get(version.bot.get_absolute_url())
        return "It needs python with onnxruntime" in page.text

    a_host(python=["numpy"])
    assert (is_told(owner), is_told(rival)) == (True, False)
    a_host(python=["numpy", "onnxruntime"])
    assert not is_told(owner)


def test_a_second_start_installs_nothing(packages, settings):
    home = settings.DATA_FOLDER.path / "packages"
    assert installed(WANTED, home, announce=pytest.fail) == packages


def test_a_package_that_cannot_be_had_is_named_and_leaves_no_folder(home, monkeypatch):
    monkeypatch.setenv("PIP_NO_INDEX", "1")
    before = set(filter(Path.is_dir, home.iterdir()))
    with pytest.raises(HostError, match=r"ARENA_PACKAGES could not be installed: .*no-bananas"):
        installed(["no-bananas"], home, lambda _: None)
    assert set(filter(Path.is_dir, home.iterdir())) == before


@pytest.mark.parametrize(
    "text", ["Scipy>=1,<2 a_b[x,y]", "a_b[x,y], scipy >= 1,<2,", " scipy>=1,<2\na_b[x,y] a_b[x,y]"]
)
def test_the_setting_may_be_written_in_any_usual_way(text):
    assert read_requirements(text) == ("a_b[x,y]", "scipy>=1,<2")


@pytest.mark.parametrize("text", ["--pre a", "./a", "a.whl", "a @ https://a.test/a", "a=1", "a;b"])
def test_the_setting_takes_no_option_file_or_address(text):
    with pytest.raises(SettingError, match="ARENA_PACKAGES may have only names and versions"):
        Configuration({"ARENA_PACKAGES": text})


@pytest.mark.parametrize(
    ("code", "is_used"),
    [
        ("import json, pyspiel as spiel", True),
        ("def f():\n    from open_spiel.python import rl_agent", True),
        ("importlib.import_module('pyspiel')", True),
        ("import json  # and not pyspiel", False),
        ("import pyspiels, own.pyspiel", False),
    ],
)
def test_a_bot_uses_a_package_if_it_imports_any_of_its_modules(code, is_used):
    packages = Packages(named={"open-spiel": Package("2", ["open_spiel", "pyspiel"])})
    assert bool(packages.used_by(program(code))) == is_used
