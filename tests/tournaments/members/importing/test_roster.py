import io
import zipfile
from datetime import date

import openpyxl
import pytest
from django.core.exceptions import ValidationError

from tests.tournaments.members.importing.reading import roster_of
from tournaments.members.importing.sheets import MOST_BYTES, MOST_PLAYERS, MOST_UNPACKED_BYTES
from tournaments.web.spreadsheets import csv_response

CLEAN = "Name,Student ID\nPaul Erdős,0042\nAlan Turing,1912\n"
LISTED = [("Paul Erdős", "0042", ""), ("Alan Turing", "1912", "")]


def listed(content):
    people = roster_of(content.encode() if isinstance(content, str) else content).people
    assert [person.errors for person in people if person.errors] == []
    return [(person.real_name, person.student_id, person.username) for person in people]


def workbook(*rows):
    book = openpyxl.Workbook()
    for row in rows:
        book.active.append(row)
    return book


def saved(book):
    book.save(file := io.BytesIO())
    return file.getvalue()


def zipped(files):
    with zipfile.ZipFile(file := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return file.getvalue()


@pytest.mark.parametrize(
    "text",
    [
        CLEAN,
        CLEAN.replace(",", ";"),
        CLEAN.replace(",", "\t"),
        CLEAN.replace(",", " , "),
        "\ufeff" + CLEAN.replace("\n", "\r\n"),
        CLEAN.replace("\n", "\r"),
        "\ufeffsep=;\r\n" + CLEAN.replace(",", ";"),
        "Class 7B, spring, room 4\nName;7B\n\n" + CLEAN.replace(",", ";"),
        CLEAN.replace(",", ",,").replace("\n", ",\n,,,\n\n"),
        CLEAN.replace(" ", "\xa0").replace("Alan", "\u200b Alan "),
        CLEAN.replace("ő", "o\u030b"),
        CLEAN.replace("Name,Student ID", "FULL_NAME (required),student #"),
        CLEAN.replace("1912", "1912.0").replace("0042", '="0042"'),
        CLEAN.replace("Alan", "Name,Student ID\nAlan") + "Total,2\n",
        "ID,Surname,First name,E-mail,ID number\n1,Erdős,Paul,p@e.org,0042\n2,Turing,Alan,,1912",
        "Name;Vorname;Matrikelnummer\nErdős;Paul;0042\nTuring;Alan;1912,0",
        "Name,First name,ID\nPaul Erdős,Paul,0042\nAlan Turing,Alan,1912",
        "Student,ID,SIS User ID,Task\n,,,Manual Posting\n  Points Possible,,,(read only)\n"
        "Paul Erdős,1,0042,8\nAlan Turing,2,1912,9",
        "Last Name,First Name,ID,Task\nDate,,,Sep 1\nPoints,,,100\n"
        "Erdős,Paul,0042,8\nTuring,Alan,1912,9",
        "Task,ID,First Name,Last Name\n100,,,Points\n8,0042,Paul,Erdős\n9,1912,Alan,Turing",
        "OrgDefinedId,Last Name,First Name,End\n#0042,Erdős,Paul,#\n#1912,Turing,Alan,#",
        "Vorname,Nachname,ID-Nummer\nPaul,Erdős,0042\nAlan,Turing,1912",
        "Last Name,Preferred/First Name,ID\nErdős,Paul,0042\nTuring,Alan,1912",
    ],
)
def test_a_csv_as_people_save_it_lists_the_same_people(text):
    assert listed(text) == LISTED


@pytest.mark.parametrize("text", ['Name\n"Turing, Alan"', "Name\nTuring, Alan"])
def test_a_comma_in_a_name_stays_there(text):
    assert listed(text) == [("Turing, Alan", "", "")]


def test_a_pupil_whose_surname_is_a_label_stays_in():
    text = "Surname,First name,Mail\nDate,Mira,\nSum,,sum@a.test"
    assert listed(text) == [("Mira Date", "", ""), ("Sum", "", "")]


def test_a_row_with_no_name_inside_the_list_is_an_error_and_is_not_dropped():
    _, nameless = roster_of(b"Name,Mail\nAlan Turing,\n,paul@a.test").people
    assert "no name" in nameless.errors[0]


def test_our_own_download_reads_back_the_same():
    rows = [("=Zoë", "007", "mar1"), ("'t Hooft", "1-2", "gerard")]
    assert listed(csv_response("a.csv", ["Name", "ID", "Username"], rows).content) == rows


@pytest.mark.parametrize(
    ("number_format", "shown"),
    [("General", "42"), ("0.00", "42"), ("0", "42"), ("00000", "00042"), ('"S"00\\-0', "S04-2")],
)
def test_a_number_in_a_workbook_keeps_the_zeros_of_its_format(number_format, shown):
    book = workbook(["Class 7B"], [], [None, "Student ID"], [None, 42.0])
    book.active["B4"].number_format = number_format
    assert listed(saved(book)) == [("", shown, "")]


def test_the_list_is_found_behind_a_cover_sheet_and_read_to_its_last_row():
    book = workbook(["Read me"])
    sheet = book.create_sheet("7B")
    sheet["A1"], sheet["A2"], sheet["A50000"] = "Name", "Paul Erdős", "Alan Turing"
    assert [person.row for person in roster_of(saved(book)).people] == [2, 50000]


@pytest.mark.parametrize(
    ("row", "cause"),
    [
        ("Alan,1.23457E+11,", "rounded number"),
        ("Alan,#N/A,", "the error #N/A"),
        ("Paul Erd?s,1,", "lost letters"),
        ("Emmy NÃ¶ther,1,", "lost letters"),
        ("\x1b[31mAlan,1,", "control character"),
        ("Alan,1,a@example.org", "Username: A name starts"),
        ("Alan,1,House", "house bots"),
        ("Turing, Alan,1,alan", "more cells than headings"),
        ("x" * 151, "longer than 150"),
        ("***", "no name"),
    ],
)
def test_a_bad_row_is_named_by_its_number_with_the_cause(row, cause):
    (person,) = roster_of(f"Name,ID,Username\n\n{row}".encode()).people
    assert person.row == 3
    assert cause in " ".join(person.errors)


@pytest.mark.parametrize("value", [date(2030, 3, 4), 1.2345678901234567e17])
def test_an_id_that_a_workbook_spoiled_is_not_guessed(value):
    (person,) = roster_of(saved(workbook(["ID"], [value]))).people
    assert "Format the column as text" in person.errors[0]


REFUSALS = {
    "Windows-1250": (CLEAN.encode("cp1250"), "CSV UTF-8"),
    "UTF-16": (CLEAN.encode("utf-16"), "CSV UTF-8"),
    "UTF-16 with no mark": ("Name\nAlan".encode("utf-16-le"), "CSV UTF-8"),
    "xls": (b"\xd0\xcf\x11\xe0", "old .xls"),
    "ods": (zipped({"content.xml": ""}), "not an xlsx"),
    "cut short": (saved(workbook(["Name"]))[:900], "damaged"),
    "empty": (b"\n", "is empty"),
    "only a header": (b"Name\n", "nobody below"),
    "an open quote": (b'Name,Note\nAlan,"late\nPaul,\n', "Row 2 has a quotation mark"),
    "large": (b"x" * (MOST_BYTES + 1), "2 MB at most"),
    "large unpacked": (zipped({"a": bytes(MOST_UNPACKED_BYTES + 1)}), "unpack to 10 MB"),
    "one row too many": (b"Name\n" + b"a\n" * (MOST_PLAYERS + 1), "2,000 players at most"),
    "far too many rows": (b"Name\n" + b"a\n" * 500_000, "2,000 players at most"),
}


@pytest.mark.parametrize("case", REFUSALS)
def test_a_file_that_cannot_be_read_is_refused_with_the_cause(case):
    content, cause = REFUSALS[case]
    with pytest.raises(ValidationError, match=cause):
        roster_of(content)
