"""Tables to download, in which nobody's text becomes a formula, a number or a date."""

import codecs
import csv
import re
from collections.abc import Iterable, Sequence
from datetime import datetime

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
    """A CSV download.

    Pass numbers as numbers: text that a spreadsheet would alter gets an apostrophe in front.
    """
    response = HttpResponse(content_type="text/csv; charset=utf-8")
    response["Content-Disposition"] = str(content_disposition_header(True, filename))
    response.write(codecs.BOM_UTF8)  # without it, Excel assumes the local code page
    writer = csv.writer(response, quoting=csv.QUOTE_NONNUMERIC)
    writer.writerow(map(_cell, header))
    writer.writerows(map(_cell, row) for row in rows)
    return response


def _cell(value: object) -> object:
    if value is None or isinstance(value, int | float):
        return value
    if isinstance(value, datetime):
        return value.isoformat(timespec="seconds")
    text = str(value)
    return f"'{text}" if _WOULD_BE_CONVERTED.fullmatch(text) else _FORMULA_START.sub("'", text)
