"""Tables to download, in which nobody's text becomes a formula."""

import codecs
import csv
import io
import re
from collections.abc import Iterable, Iterator, Sequence
from datetime import datetime
from itertools import chain, starmap, zip_longest
from types import SimpleNamespace

from django.http import HttpResponse

from tournaments.web.downloads import saved_as

CSV = "text/csv; charset=utf-8"
XLSX = "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet"
# A gradebook finds its people by these columns, so an apostrophe must not be added to a number.
ID_COLUMNS = {"student_id", "Student ID"}

# Where the list separator is a semicolon, Excel ignores our quotes and starts a cell after each.
_FORMULA_START = re.compile(r"(?:\A|(?<=[;\t\r\n]))(?=[ \"]*[=+@＝＋－＠-])")  # noqa: RUF001
_MONTH = r"(?:jan|feb|mar(?:ch)?|apr(?:il)?|may|june?|july?|aug(?:ust)?|sept?|oct|nov|dec)"
_WOULD_BE_CONVERTED = re.compile(
    rf"""0\d+ | \d{{12,}}  # loses its zeros, or its last digits
    | [\d.]+e[+-]?\d+ | \d+(?:[-./:,]\d+){{1,2}}
    | {_MONTH}[-. ]?\d+ | \d+[-. ]?{_MONTH} | true | false""",
    re.IGNORECASE | re.VERBOSE,
)


def attachment(filename: str, chunks: Iterable[bytes], media_type: str) -> HttpResponse:
    return HttpResponse(chunks, content_type=media_type, headers=saved_as(filename))


def csv_response(
    filename: str, header: Sequence[str], rows: Iterable[Sequence[object]]
) -> HttpResponse:
    return attachment(filename, csv_chunks(header, rows), CSV)


def csv_chunks(header: Sequence[str], rows: Iterable[Sequence[object]]) -> Iterator[bytes]:
    """A CSV file, line by line.

    Pass numbers as numbers: text that a spreadsheet would alter gets an apostrophe in front.
    """
    yield codecs.BOM_UTF8  # without it, Excel assumes the local code page
    writer = csv.writer(SimpleNamespace(write=str.encode), quoting=csv.QUOTE_NONNUMERIC)
    for row in chain([header], rows):
        cells = starmap(_csv_cell, zip_longest(header, row))
        yield writer.writerow(cells)  # it returns what `write` does


def xlsx_response(
    filename: str, header: Sequence[str], rows: Iterable[Sequence[object]]
) -> HttpResponse:
    """A workbook, in which text is exactly what it was."""
    from openpyxl import Workbook  # slow to import
    from openpyxl.cell.cell import ILLEGAL_CHARACTERS_RE, WriteOnlyCell

    def cell(value: object) -> object:
        if not isinstance(plain := _plain(value), str):
            return plain
        text = WriteOnlyCell(sheet, ILLEGAL_CHARACTERS_RE.sub("", plain))
        text.data_type, text.number_format = "s", "@"  # openpyxl takes "=..." for a formula
        return text

    book, file = Workbook(write_only=True), io.BytesIO()
    sheet = book.create_sheet()
    sheet.freeze_panes = "A2"
    for row in chain([header], rows):
        sheet.append(list(map(cell, row)))
    book.save(file)
    return attachment(filename, [file.getvalue()], XLSX)


def _plain(value: object) -> str | float | None:
    if value is None or isinstance(value, int | float):
        return value
    return value.isoformat(timespec="seconds") if isinstance(value, datetime) else str(value)


def _csv_cell(heading: str, value: object) -> object:
    if not isinstance(text := _plain(value), str):
        return text
    if heading not in ID_COLUMNS and _WOULD_BE_CONVERTED.fullmatch(text):
        return f"'{text}"
    return _FORMULA_START.sub("'", text)
