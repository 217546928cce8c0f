"""Tournaments that were stored when entering a class only copied its members."""

from importlib import import_module
from types import SimpleNamespace

import pytest
from django.utils import timezone

from tests.support.cast import active_version
from tests.tournaments.brackets.classroom import enrol, marks
from tournaments.brackets.models import Participant, Tournament
from tournaments.members.models import ClassList

MIGRATION = "0007_classes_from_the_log"


def migrate():
    """Runs it on today's tables, in which the classes are another app's."""
    models = {"ClassList": ClassList, "Tournament": Tournament}
    apps = SimpleNamespace(get_model=lambda app, name: models[name])
    import_module(f"tournaments.brackets.migrations.{MIGRATION}").recover(apps, None)


@pytest.fixture
def old(set_up, staff):
    """Its rows and log are as the earlier release wrote them."""
    tournament = set_up(entry="invitation")
    pupils = {name: enrol(name) for name in ["plays", "idle", "withdrew", "removed", "imported"]}
    for name in ["plays", "withdrew", "removed", "imported"]:
        active_version(pupils[name])
    tournament.log.create(actor=staff, text="Entered the class 9B.")
    tournament.log.create(actor=staff, text="Entered the class Since deleted.")
    for pupil in (pupils["plays"], pupils["idle"], enrol("classless", "Other")):
        tournament.admissions.create(player=pupil, automatic=True)
    for name, actor in [("withdrew", pupils["withdrew"]), ("removed", staff)]:
        tournament.admissions.create(player=pupils[name], automatic=False)
        tournament.log.create(actor=actor, text=f"Withdrew {name}/bot.")
    return tournament, pupils


def test_one_that_has_not_started_gets_its_class_back(old, post, client_of, staff):
    tournament, pupils = old
    tournament.entrants.create(bot=pupils["plays"].bots.get(), position=0)  # seeded by hand
    active_version(pupils["plays"], "later")
    active_version(pupils["withdrew"], "again")
    migrate()
    assert post("start").json()["classes"] == ["9B"]
    rows = marks(client_of(staff))
    assert {name: row["bot"] or row["note"] for name, row in rows.items()} == {
        "Pupil plays": "plays/later",
        "Pupil withdrew": "withdrew/again",
        "Pupil imported": "imported/bot",
        "Pupil removed": "Removed by staff",
        "Pupil idle": "No working upload in time",
        "Pupil classless": "No working upload in time",
    }
    assert rows["Pupil plays"]["seed"] == 1


def test_one_that_has_started_gains_the_lost_rows_and_no_entrant(old, owner, client_of, staff):
    tournament, pupils = old
    for seed, version in enumerate([active_version(pupils["plays"]), active_version(owner)], 1):
        tournament.entrants.create(bot=version.bot, version=version, seed=seed)
    with tournament.changing():
        tournament.status, tournament.started_at = "running", timezone.now()
    migrate()
    assert Participant.objects.count() == 7
    assert {name: row["bot"] or row["note"] for name, row in marks(client_of(staff)).items()} == {
        "owner": "owner/bot",
        "Pupil plays": "plays/bot",
        "Pupil withdrew": "Withdrew",
        "Pupil imported": "Was not entered at the start",
        "Pupil removed": "Removed by staff",
        "Pupil idle": "No working upload in time",
        "Pupil classless": "No working upload in time",
    }
