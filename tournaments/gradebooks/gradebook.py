"""A gradebook as a course system exported it: its people, and the columns that can take marks."""

import re
from dataclasses import dataclass, replace
from functools import cached_property

from django.core.exceptions import ValidationError

from tournaments.members.importing.columns import IDENTIFYING, count_headings, words
from tournaments.members.importing.roster import (
    Person,
    column_names,
    guess_layout,
    read_roster,
    tidy,
)
from tournaments.members.importing.sheets import Row, read_sheet

MOST_COLUMNS = 500
# Canvas and Moodle write these beside the grades. No mark belongs in one.
NOT_GRADES = re.compile(
    r"id|identifier|sis (user|login) id|integration id|root account|section|institution|department"
    r"|status|maximum grade|grade can be changed|last (modified|downloaded).*|.*feedback.*"
    r"|(unposted )?(current|final) (score|points|grade)|end of line indicator"
)
NUMBER = re.compile(r"-?\d+(?:[.,]\d+)?")


@dataclass(frozen=True)
class Column:
    index: int
    heading: str
    out_of: float | None  # its full mark, where the file states one


class Gradebook:
    def __init__(self, content: bytes) -> None:
        self.content = content
        self.sheet = read_sheet(content, count_headings, MOST_COLUMNS)
        self._layout = guess_layout(self.sheet)
        if not self._layout.columns.keys() & IDENTIFYING:
            raise ValidationError(
                "No heading of this file says who a row is about. It needs one such as "
                "“ID number”, “Student ID”, “Username” or “Name”."
            )
        self.headings = column_names(self.sheet, self._layout.header)
        self.rows = {row.number: row for row in self.sheet.rows}
        self._width = len(self.rows[self._layout.header].cells)
        if not self.columns:
            raise ValidationError(
                "This file has no column for a grade. Make the assignment in your course system, "
                "and export the gradebook again."
            )

    @cached_property
    def people(self) -> list[Person]:
        """The rows that list someone. Canvas's login serves where there is no username."""
        layout, login = self._layout, self._index_of("sis login id")
        if login is not None:
            layout = replace(layout, columns={"username": login} | layout.columns)
        return read_roster(self.sheet, layout).people

    @cached_property
    def columns(self) -> list[Column]:
        """Those that can take marks."""
        header, points = self.rows[self._layout.header], self._points_possible()
        return [
            Column(index, heading, _number(tidy(points.cell(index))) or self._maximum_grade())
            for index, heading in enumerate(self.headings)
            if tidy(header.cell(index))
            and index not in self._layout.columns.values()
            and not NOT_GRADES.fullmatch(_plain(heading))
            and _plain(tidy(points.cell(index))) != "read only"
        ]

    def column_named(self, heading: str) -> Column:
        found = [column for column in self.columns if column.heading == tidy(heading)]
        if len(found) > 1:
            raise ValidationError(f"{len(found)} columns are headed “{heading}”. Rename one.")
        if not found:
            known = ", ".join(f"“{column.heading}”" for column in self.columns[:20])
            raise ValidationError(f"No column for grades is headed “{heading:.80}”. Try {known}.")
        return found[0]

    def is_misaligned(self, person: Person) -> bool:
        """Whether a row has more cells than headings, so that its columns cannot be told."""
        return any(map(tidy, self.rows[person.row].cells[self._width :]))

    @cached_property
    def uses_decimal_comma(self) -> bool:
        cells = [tidy(row.cell(each.index)) for row in self.sheet.rows for each in self.columns]
        numbers = "".join(filter(NUMBER.fullmatch, cells))
        return "," in numbers and "." not in numbers

    def _index_of(self, heading: str) -> int | None:
        return next((at for at, one in enumerate(self.headings) if _plain(one) == heading), None)

    def _points_possible(self) -> Row:
        """Canvas's row of full marks, or an empty row."""
        notes = (self.rows[number] for number in sorted(self._layout.left_out))
        named = (row for row in notes if "points possible" in map(_plain, map(tidy, row.cells)))
        return next(named, Row(0, []))

    def _maximum_grade(self) -> float | None:
        """The full mark in the grading worksheet of a Moodle assignment."""
        index = self._index_of("maximum grade")
        if index is None or not self.people:
            return None
        return _number(tidy(self.rows[self.people[0].row].cell(index)))


def _plain(heading: str) -> str:
    return " ".join(words(heading))


def _number(text: str) -> float | None:
    return float(text.replace(",", ".")) if NUMBER.fullmatch(text) else None
