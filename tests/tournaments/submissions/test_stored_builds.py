"""A version that today's compiler refuses plays on with the build that it already has."""

import pytest

from engine.building import stores
from engine.sandbox.script import ScriptResult
from tests.support.cast import GAME, active_version
from tests.support.languages import define_toy, toy
from tests.tournaments.brackets.playing import advance_all, waiting
from tournaments.brackets.running.starting import start
from tournaments.brackets.setup.setting_up import create_from_values
from tournaments.brackets.tasks import play_tournament_match
from tournaments.submissions.building import playable
from tournaments.submissions.models import Build
from tournaments.submissions.uploads import submit

from .test_checks import checked
from .test_upgrades import BROKEN, STRICTER, status_of

FOR_ANOTHER_MACHINE = stores.pack(ScriptResult("", {"bot.py": b"\x7fELF"}))


@pytest.fixture
def upgrade(tmp_path, monkeypatch):
    define_toy(tmp_path, monkeypatch)
    return lambda compiler: define_toy(tmp_path, monkeypatch, version="echo 2", refuses=compiler)


@pytest.fixture
def version(owner, upgrade):
    return checked(submit(owner, GAME, "bot", toy("archaic")))


@pytest.mark.parametrize("compiler", [STRICTER, BROKEN])
def test_an_entrant_plays_on_after_an_upgrade(
    version, rival, staff, upgrade, compiler, monkeypatch
):
    Build.objects.create(key="0", source=version.source, packed=FOR_ANOTHER_MACHINE)
    names = [str(version.bot), str(active_version(rival).bot)]
    start(cup := create_from_values({"name": "Cup", "game": GAME, "deals": 1}, names, staff), staff)
    advance_all()
    upgrade(compiler)
    [match] = waiting(cup)
    play_tournament_match(match.pk)
    seat = match.seats.get(version=version)
    assert seat.score is not None
    assert not seat.faults
    assert status_of(version) == "active"

    monkeypatch.delattr("engine.building.Builder._compile")
    assert b"archaic" in playable(version).products["bot.py"]


def test_a_stored_build_that_does_not_run_here_is_not_used(version, upgrade):
    Build.objects.update(packed=FOR_ANOTHER_MACHINE)
    upgrade(STRICTER)
    assert not playable(version).products
    assert (status_of(version), Build.objects.count()) == ("rejected", 1)
