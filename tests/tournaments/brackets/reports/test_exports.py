import csv
import io
import zipfile

import pytest

from tests.support.cast import active_version
from tests.support.members import put_on_list
from tests.tournaments.brackets.playing import run
from tournaments.players.models import Player
from tournaments.submissions.building import compiled

REAL_NAME = "=Zoë()"


@pytest.fixture
def tournament(started):
    tournament = run(started(3, format="round-robin"))
    put_on_list(Player.objects.get(username="c"), real_name=REAL_NAME, student_id="007")
    return tournament


def rows(client, name):
    text = client.get(f"/tournaments/cup/{name}.csv").content.decode("utf-8-sig")
    return list(csv.DictReader(io.StringIO(text)))


def test_staff_get_who_is_who_as_text_that_a_spreadsheet_leaves_alone(tournament, staff, client_of):
    last = rows(client_of(staff), "standings")[-1]
    entrant = tournament.entrants.get(seed=3)
    assert (last["rank"], last["real_name"], last["student_id"]) == ("3", f"'{REAL_NAME}", "007")
    assert (last["digest"], last["faults"]) == (entrant.version.source_id, "2")
    assert last["uploaded_at"] == entrant.uploaded_at.isoformat(timespec="seconds")
    results = rows(client_of(staff), "results")
    assert [row["faults"] for row in results if row["bot"] == "c/bot"] == ["1", "1"]


def test_the_public_gets_usernames_alone(tournament, client):
    assert len(rows(client, "results")) == 6
    pages = ["", "projector/", "standings.csv", "standings.json", "results.csv", "results.json"]
    for address in ["/api/v1/tournaments/cup", *(f"/tournaments/cup/{page}" for page in pages)]:
        text = client.get(address).text
        assert "c/bot" in text
        assert "=Zo" not in text


def test_the_zip_holds_the_versions_that_played(tournament, staff, client_of):
    played = tournament.entrants.get(seed=1).version
    active_version(played.bot.owner)
    archive = zipfile.ZipFile(
        io.BytesIO(client_of(staff).get("/tournaments/cup/sources.zip").getvalue())
    )
    assert archive.namelist() == [f"{name}/bot-v1/main.py" for name in "abc"]
    assert archive.read("a/bot-v1/main.py") == compiled(played.source).files["main.py"]
