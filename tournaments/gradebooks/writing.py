"""Puts numbers into one column of a file, and leaves the rest as it is."""

import csv
import io
import re
from collections.abc import Iterator, Mapping

from django.core.exceptions import ValidationError

from tournaments.brackets.templatetags.marks import mark as in_figures
from tournaments.gradebooks.gradebook import Gradebook
from tournaments.members.importing.sheets import preamble_of


def with_cells(gradebook: Gradebook, column: int, values: Mapping[int, float]) -> bytes:
    """The file, with each value in the row of that number."""
    write = _in_csv if gradebook.sheet.separator else _in_workbook
    return write(gradebook, column, values)


def _in_csv(gradebook: Gradebook, column: int, values: Mapping[int, float]) -> bytes:
    """Every other byte stays, so the course system gets its own quoting and line ends back."""
    text, separator = gradebook.content.decode(), gradebook.sheet.separator
    preamble, _ = preamble_of(text)
    parts = [preamble]
    for number, row in enumerate(_written_rows(text.removeprefix(preamble), separator), 1):
        if number in values:
            figures = in_figures(values[number])
            if gradebook.uses_decimal_comma:
                figures = figures.replace(".", ",")
            row = _with_cell(row, separator, column, figures)
        parts.append(row)
    return "".join(parts).encode()


def _written_rows(text: str, separator: str) -> Iterator[str]:
    """The text of each row, which may be several lines."""
    lines, start = io.StringIO(text, newline="").readlines(), 0
    reader = csv.reader(lines, delimiter=separator, skipinitialspace=separator != " ")
    for _ in reader:
        yield "".join(lines[start : reader.line_num])
        start = reader.line_num


def _with_cell(row: str, separator: str, column: int, value: str) -> str:
    line, between = row.rstrip("\r\n"), re.escape(separator)
    cells = re.findall(rf'( *"(?:[^"]|"")*"|[^{between}]*){between}', line + separator)
    cells += [""] * (column + 1 - len(cells))
    cells[column] = f'"{value}"' if separator in value else value
    return separator.join(cells) + row[len(line) :]


def _in_workbook(gradebook: Gradebook, column: int, values: Mapping[int, float]) -> bytes:
    import openpyxl  # slow to import
    from openpyxl.cell import MergedCell

    book, written = openpyxl.load_workbook(io.BytesIO(gradebook.content)), io.BytesIO()
    for row, value in values.items():
        cell = book[gradebook.sheet.title].cell(row, column + 1)
        if isinstance(cell, MergedCell):
            raise ValidationError(f"The cell {cell.coordinate} is merged with another. Split them.")
        cell.value = value
    book.save(written)
    return written.getvalue()
