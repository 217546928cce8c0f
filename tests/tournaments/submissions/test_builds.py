"""Builds on workers that differ."""

import re
from datetime import timedelta

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.utils import timezone

from engine.building import NotInstalledError
from tests.support.cast import GAME
from tests.support.languages import define_toy, toy
from tournaments.jobs.leases import BetterElsewhereError
from tournaments.jobs.models import Host
from tournaments.jobs.toolchains import report_languages
from tournaments.serving.diagnosis import diagnose
from tournaments.submissions.building import compiled
from tournaments.submissions.models import Bot, Build, Source
from tournaments.submissions.uploads import submit

from .test_checks import checked

PYTHON = {"python": {"version": "3.11.2", "libraries": {"numpy": "1.24.2"}}}
WELL_EQUIPPED = {"toy": {"version": "1.0", "libraries": {"marbles": "2.0"}}}


@pytest.fixture(autouse=True)
def become(tmp_path, monkeypatch):
    """Make this worker one with another toolchain."""
    define_toy(tmp_path, monkeypatch)
    return lambda **probes: define_toy(tmp_path, monkeypatch, **probes)


def test_a_failed_build_is_rejected_with_the_compilers_words_as_text(owner, client_of):
    version = checked(submit(owner, GAME, "bot", toy("<b>broken")))
    assert (version.status, version.reason) == ("rejected", "build: The build failed.")
    page = client_of(owner).get(version.get_absolute_url()).text
    assert "What the compiler said" in page
    assert "<b>" not in page
    assert version.log == "# <b>broken\n"
    assert not Build.objects.exists()


def test_a_build_is_made_once_for_each_kind_of_machine(owner, become, monkeypatch):
    version = checked(submit(owner, GAME, "bot", toy("dubious")))
    assert (version.status, version.log) == ("active", "# dubious\n")
    with monkeypatch.context() as patch:
        patch.delattr("engine.building.Builder._compile")
        assert compiled(version.source).products.keys() == {"bot.py"}

    become(version="echo 1.1")
    compiled(version.source)
    assert Build.objects.count() == 2
    monkeypatch.setattr("platform.machine", lambda: "riscv64")
    become(version="echo  1.1")
    compiled(version.source)
    assert Build.objects.count() == 3


@pytest.mark.parametrize("lack", [{"version": "false"}, {"marbles": "false"}], ids=str)
def test_a_worker_leaves_a_check_to_one_that_has_what_it_lacks(owner, become, lack):
    Host.objects.create(name="other", languages=WELL_EQUIPPED)
    version = submit(owner, GAME, "bot", toy("marbles"))
    become(**lack)
    assert checked(version).status == "checking"
    assert version.submissions.values_list("status", "attempts").get() == ("waiting", 0)
    become()
    assert checked(version).status == "active"


@pytest.mark.parametrize("lack", [{"version": "false"}, {"marbles": "false"}], ids=str)
def test_a_bot_is_never_run_without_what_it_passed_its_check_with(owner, become, lack):
    source = checked(submit(owner, GAME, "bot", toy("marbles"))).source
    become(**lack)
    with pytest.raises(NotInstalledError):
        compiled(source)
    Host.objects.create(name="other", languages=WELL_EQUIPPED)
    with pytest.raises(BetterElsewhereError):
        compiled(source)


def test_a_bot_may_name_a_library_that_no_worker_has(owner, become):
    become(marbles="false")
    assert checked(submit(owner, GAME, "bot", toy("marbles"))).status == "active"


@pytest.mark.parametrize("address", ["/upload/", "/api/v1/bots"])
def test_an_upload_in_a_missing_language_is_told_at_once(owner, client_of, address):
    Host.objects.create(name="here", languages=PYTHON)
    long_ago = timezone.now() - timedelta(hours=1)
    Host.objects.create(name="gone", languages=WELL_EQUIPPED, reported_at=long_ago)
    fields = {"game": GAME, "name": "bot", "file": SimpleUploadedFile("a.toy", b"x")}
    answer = client_of(owner).post(address, fields).text
    assert "Toy, which is not installed on this arena. It has Python." in answer
    assert not Bot.objects.exists()
    assert not Source.objects.exists()


def test_the_site_and_the_doctor_show_what_is_really_there(owner, client_of, become):
    become(version="false")
    report_languages()
    page = client_of(owner).get("/upload/").text
    for library in ("numpy", "cJSON", "nlohmann-json", "Gson", "serde_json"):
        assert re.search(rf"{library} \d+\.\d+", page)
    assert page.count("Not installed") == 1

    [finding] = [each for each in diagnose() if each.missing]
    assert finding.ok
    assert finding.cure.endswith("install --no-install-recommends toy-compiler toy-marbles")
