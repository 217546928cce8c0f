"""Tables to download, in which nobody's text becomes a formula, a number or a date."""

import codecs
import csv
import re
from collections.abc import Iterable, Iterator, Sequence
from datetime import datetime
from itertools import chain
from types import SimpleNamespace

from django.http import HttpResponse
from django.utils.http import content_disposition_header

# Where the list separator is a semicolon, Excel ignores our quotes and starts a cell after each.
_FORMULA_START = re.compile(r"(?:\A|(?<=[;\t\r\n]))(?=[ \"]*[=+@＝＋－＠-])")  # noqa: RUF001
_MONTH = r"(?:jan|feb|mar(?:ch)?|apr(?:il)?|may|june?|july?|aug(?:ust)?|sept?|oct|nov|dec)"
_WOULD_BE_CONVERTED = re.compile(
    rf"""0\d+ | \d{{12,}}  # loses its zeros, or its last digits
    | [\d.]+e[+-]?\d+ | \d+(?:[-./:,]\d+){{1,2}}
    | {_MONTH}[-. ]?\d+ | \d+[-. ]?{_MONTH} | true | false""",
    re.IGNORECASE | re.VERBOSE,
)


def csv_response(
    filename: str, header: Sequence[str], rows: Iterable[Sequence[object]]
) -> HttpResponse:
    """A CSV download."""
    response = HttpResponse(csv_chunks(header, rows), content_type="text/csv; charset=utf-8")
    response["Content-Disposition"] = str(content_disposition_header(True, filename))
    return response


def csv_chunks(header: Sequence[str], rows: Iterable[Sequence[object]]) -> Iterator[bytes]:
    """A CSV file, line by line.

    Pass numbers as numbers: text that a spreadsheet would alter gets an apostrophe in front.
    """
    yield codecs.BOM_UTF8  # without it, Excel assumes the local code page
    writer = csv.writer(SimpleNamespace(write=str.encode), quoting=csv.QUOTE_NONNUMERIC)
    for row in chain([header], rows):
        yield writer.writerow(map(_cell, row))  # it returns what `write` does


def _cell(value: object) -> object:
    if value is None or isinstance(value, int | float):
        return value
    if isinstance(value, datetime):
        return value.isoformat(timespec="seconds")
    text = str(value)
    return f"'{text}" if _WOULD_BE_CONVERTED.fullmatch(text) else _FORMULA_START.sub("'", text)
