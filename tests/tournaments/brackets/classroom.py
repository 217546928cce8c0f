"""Pupils and their uploads, for the tests of a class's marks."""

from tests.support.cast import GAME, program
from tests.support.members import listed_player
from tournaments.members.models import ClassList
from tournaments.submissions.checks import record_verdict
from tournaments.submissions.uploads import submit


def enrol(name, class_name="9B"):
    pupil = listed_player(name, real_name=f"Pupil {name}", student_id=f"id-{name}")
    ClassList.objects.get_or_create(name=class_name)[0].players.add(pupil)
    return pupil


def upload(pupil, name="bot"):
    return submit(pupil, GAME, name, program())


def end_check(version, reason=""):
    record_verdict(version, reason=reason, log="")
    version.submissions.update(status="done")
    return version


def marks(organiser):
    """The standings' export by real name, of which none may come twice."""
    rows = organiser.get("/tournaments/cup/standings.json").json()
    by_name = {row["real_name"] or row["player"]: row for row in rows}
    assert len(by_name) == len(rows)
    return by_name
