import csv
import io
from datetime import UTC, datetime

import pytest

from tournaments.web.spreadsheets import csv_response


def written(*cells):
    return csv_response("table.csv", ["a"], [cells]).content.decode("utf-8-sig").split("\r\n", 1)[1]


def read_back(text, delimiter=","):
    return next(csv.reader(io.StringIO(written("first", text)), delimiter=delimiter))[-1]


@pytest.mark.parametrize(
    "text",
    ["=1+1", "+1", "-1", "@SUM(A1)", " =1", "007", "1e5", "3-4", "1.10", "mar1", "TRUE", "9" * 16],
)
def test_text_that_a_spreadsheet_would_alter_is_marked_as_text(text):
    assert read_back(text) == f"'{text}"


@pytest.mark.parametrize("text", ["Zoë Ørsted", "李明", 'a "b", c', "a-b/c", "1234", "mark1", ""])
def test_other_text_is_left_alone(text):
    assert read_back(text) == text


def test_no_formula_appears_where_the_list_separator_is_a_semicolon():
    assert read_back("a;=1+1", delimiter=";").startswith("'=")


def test_numbers_stay_numbers_and_times_carry_their_zone():
    noon = datetime(2030, 1, 2, 12, tzinfo=UTC)
    assert written(-3, -0.5, None, noon) == '-3,-0.5,"","2030-01-02T12:00:00+00:00"\r\n'


def test_the_file_tells_excel_its_encoding_and_the_browser_its_name():
    response = csv_response("été.csv", ["name"], [])
    assert response.content == b'\xef\xbb\xbf"name"\r\n'
    assert response["Content-Disposition"] == "attachment; filename*=utf-8''%C3%A9t%C3%A9.csv"
