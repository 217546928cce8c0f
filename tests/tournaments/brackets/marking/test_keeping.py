"""Marks when a space is copied, exported or erased, and when an account is deleted."""

import gzip
import io
import json
import zipfile

import pytest

from engine.proof import verify_tournament
from tests.support.cast import GAME, active_version
from tests.support.spaces import make_space
from tests.tournaments.brackets.marking.conftest import Course
from tournaments.brackets.marking.changes import override
from tournaments.brackets.models import Attempt, Band, Override, Tournament
from tournaments.brackets.setup.setting_up import create_from_values
from tournaments.erasure.deletion import delete_account
from tournaments.members.models import Change
from tournaments.operations.retention import prune
from tournaments.organising import changing, erasing, exporting, making
from tournaments.players.models import Player
from tournaments.spaces.current import everywhere, within


def test_a_space_is_exported_copied_and_erased_with_its_marks(staff, repeatable_seed):
    ada = Player.objects.create_user("ada")
    with within(make_space("course", ada, games=[GAME])):
        active_version(staff, "secret", as_reference=True)
        create_from_values({"name": "Final", "game": GAME}, [], staff)
        course = Course(staff)
        course.upload("ada", "strong")
        band = {"name": "Pass", "mark": 50, "rival": "secret", "score": 0.25}
        course.start(bands=[band], late_days=1, place_in="final", place_mark=5)
        override(course.mark(with_games=True), staff, ada, 60, "Ill")
        prune(days=0, megabytes=0)

        export = zipfile.ZipFile(io.BytesIO(exporting.download(staff).getvalue()))
        [row] = json.loads(export.read("tournaments/cup/marks.json"))["marks"]
        assert (row["player"], row["band"], row["mark"]) == ("ada", "Pass", 60)
        games = gzip.decompress(export.read("tournaments/cup/tournament.jsonl.gz"))
        assert not verify_tournament(games.splitlines()).bad

        copy = making.copy("next", "Next", staff)
        changing.archive()
        erasing.erase()
    with everywhere():
        while Tournament.objects.exclude(space=copy).exists():
            erasing.delete_erased_rows()
        assert (Attempt.objects.count(), Override.objects.count()) == (0, 0)
        [kept] = Band.objects.all()
    cup = kept.tournament
    assert (cup.has_bands, cup.late_days, cup.place_in.space, cup.place_mark) == (True, 1, copy, 5)
    assert (kept.score, kept.rival.space, kept.rival.is_reference) == (0.25, copy, True)


@pytest.mark.sqlite_only
def test_a_deleted_account_keeps_its_mark_without_the_reason_and_holds_nobody_up(
    course, marks, staff
):
    ada, bob = (course.upload(name, "fair").bot.owner for name in ("ada", "bob"))
    course.start()
    delete_account(bob)
    assert course.mark().status == "finished"
    override(course.tournament, staff, ada, 60, "In hospital: see the note")
    delete_account(ada)
    assert marks("mark", "override_reason", "note") == {
        f"deleted-{ada.pk}": (60, "", "Account deleted"),
        f"deleted-{bob.pk}": (0, None, "Account deleted"),
    }
    assert Change.objects.get(player=ada, kind="marks").text == "Cup: has the mark 60, not 50."
