import io

import openpyxl
import pytest
from django.core.files.uploadedfile import SimpleUploadedFile

from tests.support.members import listed_player

pytestmark = pytest.mark.sqlite_only

CANVAS = (
    "Student,ID,SIS User ID,SIS Login ID,Section,Essay (7),Bot (8),Current Score\n"
    ",,,,,,Manual Posting,\n"
    "    Points Possible,,,,,5.00,10.00,(read only)\n"
    '"Lovelace, Ada",7004,0007003,al,A,4.00,{},80.00\n'
    '"Noether, Emmy",7005,7004,en,A,3.00,{},60.00\n'
    '"Turing, Alan",7003,7005,at,A,,{},0.00\n'
    '"Student, Test",9,,e1f,A,,,\n'
)
MOODLE = (
    '\ufeffVorname;Nachname;ID-Nummer;Abteilung;E-Mail-Adresse;"Test (Punkte)";"Bot (Punkte)"\r\n'
    'Ada;Lovelace;0007003;"Two ""quoted"";\r\nlines";;1,50;{}\r\n'
    "\r\n"
    "Emmy;Nöther;;;EMMY@x.test;-;{}\r\n"
    "Alan;Turing;7005;;;-{}"
)


@pytest.fixture
def send(marked, client_of, staff):
    client = client_of(staff)

    def send(content, column="Bot", *, preview=False, **fields):
        content = content.encode() if isinstance(content, str) else content
        fields |= {"file": SimpleUploadedFile("grades.csv", content), "column": column}
        return client.post(f"/api/v1/tournaments/cup/gradebook?preview={preview}", fields)

    return send


def outcomes(send, content, column="Bot"):
    rows = send(content, column, preview=True).json()["rows"]
    return [row["problem"] or (row["player"], row["matched_by"]) for row in rows]


def test_a_gradebook_comes_back_as_it_was_but_for_the_marks(send):
    canvas = CANVAS.format("", "1.00", "")
    assert send(canvas, "", preview=True).json()["columns"] == ["Essay (7)", "Bot (8)"]
    answer = send(canvas, "Bot (8)")
    assert answer.content.decode() == CANVAS.format(10, 6.25, 0)
    assert "grades-filled.csv" in answer["Content-Disposition"]
    assert send(answer.content, "Bot (8)").content == answer.content

    moodle = MOODLE.format("-", "-", "")
    assert send(moodle, "Bot (Punkte)").content.decode() == MOODLE.format(80, 50, ";0")
    scaled = send(moodle, "Bot (Punkte)", out_of=100).content.decode()
    assert scaled == MOODLE.format(100, "62,5", ";0")

    worksheet = (
        'sep=,\nFull name,Email address,Grade,Maximum Grade\nA Lovelace,ada@x.test,{},"7,50"\n'
    )
    assert send(worksheet.format(""), "Grade").content.decode() == worksheet.format("7.5")


def test_a_workbook_keeps_its_other_cells_and_sheets(send):
    book, file = openpyxl.Workbook(), io.BytesIO()
    for row in ["Grades"], [], ["ID number", "Surname", "Bot", "Sum"], ["0007003", "Lovelace"]:
        book.active.append(row)
    book.active["D4"] = "=C4*2"
    book.create_sheet("Notes").append(["Keep me"])
    book.save(file)
    filled = openpyxl.load_workbook(io.BytesIO(send(file.getvalue()).content))
    assert [cell.value for cell in filled.active[4]] == ["0007003", "Lovelace", 80, "=C4*2"]
    assert filled["Notes"]["A1"].value == "Keep me"


def test_a_doubtful_row_gets_no_mark_and_says_why(send):
    def of(*rows):
        return outcomes(send, "\n".join(["Name,Student ID,Username,Mail,Bot", *rows]))

    ada, by_id = "Ada Lovelace,7003,,,", ("ada", "student id")
    assert of(ada, "Emmy Noether,,emmy,,", '"Turing, Alan",,,,') == [
        by_id,
        ("emmy", "username"),
        ("alan", "name"),
    ]
    for row, why in [
        ("Grace Hopper,7004,,,", "the name is another"),
        ("Alan Turing,9999,,,", "the student id is another"),
        ("Alan Turing,7005,,emmy@x.test,", "more than one person"),
        ("Turing,,,,", "Nobody here"),
        ("Turing, Alan,7005,,,8", "more cells"),
        ("Alan Turing,7005,,,EX", "excused"),
    ]:
        first, second = of(ada, row)
        assert (first, why in second) == (by_id, True), second
    assert of(ada, ada) == ["Another row also fits Ada Lovelace."] * 2
    # Another system's ids may equal the class list's by chance.
    assert of("Alan Turing,7004,,,", "Emmy Nöther,7005,,,") == [("alan", "name"), ("emmy", "name")]

    listed_player("other", real_name="Alan Turing")
    preview = send("Name,Bot\nAlan Turing,\nAda Lovelace,3\n", preview=True).json()
    assert [(row["before"], row["grade"]) for row in preview["rows"]] == [("", None), ("3", 80)]
    assert sorted(preview["missing"]) == ["alan", "emmy", "other"]


def test_a_mark_that_is_not_final_is_left_out(pupils, client_of, staff):
    pupils.start()
    fields = {"file": SimpleUploadedFile("a.csv", b"Name,Bot\nAda Lovelace,3\n"), "column": "Bot"}
    answer = client_of(staff).post("/api/v1/tournaments/cup/gradebook", fields)
    assert answer.content == b"Name,Bot\nAda Lovelace,3\n"


def test_a_file_that_cannot_be_filled_in_is_refused_with_the_cause(send):
    for content, fields, cause in [
        ("Name,Bot\nAda Lovelace,\n".encode("utf-16"), {}, "UTF-8"),
        ("Who,Bot\nAda Lovelace,\n", {}, "who a row is about"),
        ("Name,Section\nAda Lovelace,A\n", {}, "no column for a grade"),
        ("Name,Essay\nAda Lovelace,\n", {}, "Try “Essay”"),
        ("Name,Bot,Bot\nAda Lovelace,,\n", {}, "2 columns"),
        ("Name,Bot\nAda Lovelace,\n", {"out_of": "nan"}, "number"),
        (b"x" * (3 << 20), {}, "2 MB"),
    ]:
        answer = send(content, **fields)
        assert (answer.status_code, cause in answer.json()["detail"]) == (422, True), answer.text


def test_a_column_far_to_the_right_is_found(send):
    others = "".join(f"Quiz {number}," for number in range(300))
    content = f"Name,{others}Bot\nAda Lovelace,{',' * 300}"
    assert send(content).text == f"{content}80"


def test_a_second_try_for_a_few_keeps_the_grades_of_the_others(pupils, client_of, staff):
    pupils.start(entrants=["ada/strong"], entry="invitation")
    pupils.mark()
    book = "Student ID,Bot\n7003,{}\n7004,65\n7005,{}\n"
    fields = {"file": SimpleUploadedFile("g.csv", book.format(0, "-").encode()), "column": "Bot"}
    answer = client_of(staff).post("/api/v1/tournaments/cup/gradebook", fields)
    assert answer.content.decode() == book.format(80, 0)
