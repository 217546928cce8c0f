import csv
import io

import openpyxl
from django.db import connection
from django.test.utils import CaptureQueriesContext

from tests.support.cast import GAME, program
from tests.support.members import listed_player
from tests.tournaments.ladders.driving import words
from tournaments.brackets.marking import changes
from tournaments.submissions.checks import record_verdict
from tournaments.submissions.uploads import submit

PAGE = "/tournaments/cup/marks/"


def test_the_overview_names_who_needs_a_word(pupils, client_of, staff):
    listed_player("grace", real_name="Grace Hopper")
    rejected = submit(listed_player("kurt", real_name="Kurt Gödel"), GAME, "bot", program())
    record_verdict(rejected, reason="crash: It crashed.", log="")
    rejected.submissions.update(status="done")
    client = client_of(staff)
    tournament = pupils.set_up()
    before = words(client.get(PAGE))
    assert "Nothing uploaded: 1 Grace Hopper Last upload rejected: 1 Kurt Gödel" in before
    assert "Not checked 5" in before

    tournament.delete()
    pupils.start()
    pupils.mark()
    with CaptureQueriesContext(connection) as few:
        after = words(client.get(PAGE))
    assert "People by mark 80 1 50 1 0 3" in after
    assert "Below a pass: 1 Alan Turing" in after

    for number in range(12):
        changes.override(pupils.tournament, staff, listed_player(f"p{number}"), 70 + number, "Oral")
    with CaptureQueriesContext(connection) as many:
        after = words(client.get(PAGE))
    assert "up to 81 10 up to 72.9 3 up to 64.8 0 up to 56.7 1" in after
    assert len(many) == len(few)


def test_the_sheets_keep_ids_as_they_are_and_text_as_text(marked, client_of, staff):
    listed_player("eve", real_name="=1+1", student_id="=2+2")
    client = client_of(staff)
    text = client.get("/tournaments/cup/marks.csv").content.decode("utf-8-sig")
    in_csv = {row["player"]: row for row in csv.DictReader(io.StringIO(text))}
    content = client.get("/api/v1/tournaments/cup/marks.xlsx").content
    header, *rows = openpyxl.load_workbook(io.BytesIO(content), data_only=True).active.values
    in_xlsx = {row[0]: dict(zip(header, row, strict=True)) for row in rows}

    keys = "student_id", "score against house:greedy", "band", "mark"
    assert [in_csv["ada"][key] for key in keys] == ["0007003", "1.0", "Merit", "80.0"]
    assert [in_xlsx["ada"][key] for key in keys] == ["0007003", 1, "Merit", 80]
    assert (in_csv["eve"]["real_name"], in_csv["eve"]["student_id"]) == ("'=1+1", "'=2+2")
    assert (in_xlsx["eve"]["real_name"], in_xlsx["eve"]["student_id"]) == ("=1+1", "=2+2")
    assert in_csv.keys() == in_xlsx.keys() == {"ada", "alan", "emmy", "eve"}
