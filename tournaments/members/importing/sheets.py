"""A CSV or xlsx file as rows of cells, within the limits."""

import csv
import io
import re
import zipfile
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from itertools import islice
from statistics import median_high
from typing import Any

from django.core.exceptions import ValidationError

MOST_BYTES = 2 << 20
MOST_UNPACKED_BYTES = 10 << 20
MOST_PLAYERS = 2000
MOST_COLUMNS = 100
ROWS_TO_HEADER = 30
LAST_EXCEL_ROW = 1 << 20

TOO_MANY = f"A file may have {MOST_PLAYERS:,} players at most. Split it into several files."
HOW_TO_SAVE = "In your spreadsheet, choose Save As, then “Excel Workbook (.xlsx)” or “CSV UTF-8”."
ZIP_MAGIC, OLD_OFFICE_MAGIC = b"PK\x03\x04", b"\xd0\xcf\x11\xe0"


@dataclass(frozen=True)
class NotText:
    """A workbook's date, fraction or rounded number, which no longer shows what was typed."""

    shown: str

    def __str__(self) -> str:
        return self.shown


Cell = str | NotText


@dataclass(frozen=True)
class Row:
    number: int  # as the spreadsheet shows it
    cells: list[Cell]

    def cell(self, index: int) -> Cell:
        return self.cells[index] if index < len(self.cells) else ""


@dataclass(frozen=True)
class Sheet:
    title: str  # empty for CSV
    rows: list[Row]  # without the empty ones
    separator: str = ""  # empty for a workbook


def read_sheet(
    content: bytes, count_headings: Callable[[Row], int], width: int = MOST_COLUMNS
) -> Sheet:
    """Read the first `width` columns of a CSV or xlsx file.

    `count_headings` decides which separator, or which sheet of a workbook, is the right one.
    """
    if len(content) > MOST_BYTES:
        raise ValidationError(f"The file may be {MOST_BYTES >> 20} MB at most.")
    if content.startswith(OLD_OFFICE_MAGIC):
        raise ValidationError(f"This is an old .xls file, or has a password. {HOW_TO_SAVE}")

    def headings(rows: Iterable[Row]) -> int:
        return max(map(count_headings, islice(rows, ROWS_TO_HEADER)), default=0)

    read = _read_workbook if content.startswith(ZIP_MAGIC) else _read_csv
    sheet = read(content, headings, width)
    if not sheet.rows:
        raise ValidationError("This file is empty.")
    return sheet


def _within_limit(rows: Iterable[Row]) -> list[Row]:
    most = ROWS_TO_HEADER + MOST_PLAYERS
    kept = list(islice(rows, most + 1))
    if len(kept) > most:
        raise ValidationError(TOO_MANY)
    return kept


def preamble_of(text: str) -> tuple[str, str]:
    """What comes before the rows of a CSV file, and the separator if that names one."""
    found = re.match(r'\ufeff?(?:"?sep=([^"\r\n])[^\r\n]*(?:\r\n?|\n))?', text, re.IGNORECASE)
    assert found
    return found[0], found[1] or ""


def _read_csv(content: bytes, headings: Callable[[Iterable[Row]], int], width: int) -> Sheet:
    not_text = ValidationError(f"This file is neither xlsx nor UTF-8 text. {HOW_TO_SAVE}")
    try:
        text = content.decode()
    except UnicodeDecodeError:
        raise not_text from None
    if "\0" in text:
        raise not_text
    preamble, separator = preamble_of(text)
    text = text.removeprefix(preamble)
    if not separator:

        def fit(separator: str) -> tuple[int, int]:
            rows = list(
                islice(_csv_rows(text[: 1 << 16], separator, width, strict=False), ROWS_TO_HEADER)
            )
            known = headings(rows)
            return known, 0 if known else median_high([len(row.cells) for row in rows] or [0])

        # Tab wins a tie, which leaves "Last, First" whole in a list of one column.
        separator = max("\t;,|", key=fit)
    return Sheet("", _within_limit(_csv_rows(text, separator, width, strict=True)), separator)


def _csv_rows(text: str, separator: str, width: int, *, strict: bool) -> Iterator[Row]:
    lines = io.StringIO(text, newline="")
    reader = csv.reader(
        lines, delimiter=separator, skipinitialspace=separator != " ", strict=strict
    )
    number = 0
    try:
        for number, cells in enumerate(reader, 1):
            if "".join(cells).strip():
                yield Row(number, list(cells[:width]))
    except csv.Error:
        raise ValidationError(
            f"Row {number + 1} has a quotation mark that does not close at the end of its cell, "
            "or a cell that is far too long."
        ) from None


def _read_workbook(content: bytes, headings: Callable[[Iterable[Row]], int], width: int) -> Sheet:
    import openpyxl  # slow to import, and every worker loads this module

    try:
        with zipfile.ZipFile(io.BytesIO(content)) as archive:
            # zipfile never yields more than an entry declares.
            if sum(entry.file_size for entry in archive.infolist()) > MOST_UNPACKED_BYTES:
                raise ValidationError(
                    f"A workbook may unpack to {MOST_UNPACKED_BYTES >> 20} MB at most. "
                    "Copy the sheet into a new one, or save it as “CSV UTF-8”."
                )
        book = openpyxl.load_workbook(
            io.BytesIO(content), read_only=True, data_only=True, keep_links=False
        )
        visible = [sheet for sheet in book.worksheets if sheet.sheet_state == "visible"]
        visible.sort(key=lambda sheet: sheet is not book.active)
        sheet = next(
            (sheet for sheet in visible if headings(_sheet_rows(sheet, width))), visible[0]
        )
        return Sheet(sheet.title, _within_limit(_sheet_rows(sheet, width)))
    except ValidationError:
        raise
    except Exception as error:  # openpyxl lets the errors of zip, XML and its own parsing through
        raise ValidationError(
            f"This file is damaged, or not an xlsx workbook. {HOW_TO_SAVE}"
        ) from error


def _sheet_rows(sheet: Any, width: int) -> Iterator[Row]:
    previous = None
    # With bounds of our own, since some programs state a sheet's size wrongly.
    rows = sheet.iter_rows(max_row=LAST_EXCEL_ROW, max_col=width)
    for number, row in enumerate(rows, 1):
        # One and the same tuple stands for each row of a gap, which may be a million long.
        if row is not previous and any(str(cell.value).strip() for cell in row if _filled(cell)):
            yield Row(number, [_shown(cell) if _filled(cell) else "" for cell in row])
        previous = row


def _filled(cell: Any) -> bool:
    return cell.value is not None


def _shown(cell: Any) -> Cell:
    """A cell's whole number as its format pads it: 123 under `00000` or `"S"000-00` is an id."""
    value = cell.value
    if isinstance(value, str):
        return value
    if type(value) not in (int, float) or not 0 <= value < 10**15 or value != int(value):
        return NotText(str(value))
    digits = list(str(int(value)))
    if not re.fullmatch(r'(?:[0 -]|"[^"]*"|\\.)+', cell.number_format):
        return "".join(digits)
    parts = re.findall(r'"[^"]*"|\\.|.', cell.number_format)
    shown = ""
    while parts:
        part = parts.pop()
        if part != "0":
            shown = part.strip('"\\') + shown
        elif "0" in parts:
            shown = (digits.pop() if digits else "0") + shown
        else:
            shown = ("".join(digits) or "0") + shown
    return shown
