"""The people that a file lists, and what is wrong with each row. Needs no database."""

import re
import unicodedata
from dataclasses import dataclass, field

from django.core.exceptions import ValidationError

from tournaments.players.importing.columns import count_headings, find_columns, words
from tournaments.players.importing.sheets import (
    HOW_TO_SAVE,
    MOST_PLAYERS,
    ROWS_TO_HEADER,
    TOO_MANY,
    Row,
    read_sheet,
)
from tournaments.players.names import (
    LONGEST_NAME,
    LONGEST_REAL_NAME,
    LONGEST_STUDENT_ID,
    validate_name,
    validate_not_reserved,
)

AS_TEXT = "Format the column as text, and type or paste it again."
_SUMMARY = re.compile(r"(?:(?:grand )?totals?|count|sum|points possible)[\s:\d]*", re.IGNORECASE)
_SPREADSHEET_ERROR = re.compile(r"#(?:N/A|[A-Z/0]+[!?]|#+)")
_NO_VALUE = re.compile(r"[-–—]+|n/a", re.IGNORECASE)
_INVISIBLE = re.compile("[\xad\u200b\u200e\u200f\u202a-\u202e\u2060\u2066-\u2069\ufeff]")


@dataclass
class Person:
    row: int
    real_name: str
    student_id: str
    username: str
    errors: list[str] = field(default_factory=list)

    @property
    def identity(self) -> tuple[int, str, str, str]:
        return self.row, self.real_name, self.student_id, self.username


@dataclass(frozen=True)
class Roster:
    people: list[Person]
    sheet: str
    used_columns: list[str]
    ignored_columns: list[str]
    skipped_rows: list[int]  # totals and repeated headers


def read_roster(content: bytes) -> Roster:
    sheet = read_sheet(content, count_headings)
    header = max(sheet.rows[:ROWS_TO_HEADER], key=count_headings, default=None)
    if header is None or not count_headings(header):
        raise ValidationError(
            "No row names the columns. Put a row above the list with headings such as "
            "“Name”, “Student ID” or “Username”."
        )
    columns = find_columns(header)
    people, skipped = [], []
    for row in sheet.rows[sheet.rows.index(header) + 1 :]:
        if _is_furniture(row, header, columns):
            skipped.append(row.number)
        else:
            people.append(_read_person(row, header, columns))
    if not people:
        raise ValidationError(f"There is nobody below the headings in row {header.number}.")
    if len(people) > MOST_PLAYERS:
        raise ValidationError(TOO_MANY)
    headings = {index: text for index, cell in enumerate(header.cells) if (text := _tidy(cell))}
    used = [headings.pop(index) for index in sorted(columns.values())]
    return Roster(people, sheet.title, used, list(headings.values()), skipped)


def _tidy(cell: object) -> str:
    text = " ".join(_INVISIBLE.sub("", unicodedata.normalize("NFC", str(cell))).split())
    # The two ways in which exports, ours among them, tell Excel that 007 is text.
    if kept_as_text := re.fullmatch(r"""="([^"]*)"|'([\d=+@-].*)""", text):
        return kept_as_text[1] or kept_as_text[2] or ""
    return "" if _NO_VALUE.fullmatch(text) else text


def _cell(row: Row, index: int) -> object:
    return row.cells[index] if index < len(row.cells) else ""


def _is_furniture(row: Row, header: Row, columns: dict[str, int]) -> bool:
    if all(_tidy(_cell(row, index)) == _tidy(header.cells[index]) for index in columns.values()):
        return True
    label, *figures = [text for cell in row.cells if cell and (text := _tidy(cell))] or [""]
    return bool(_SUMMARY.fullmatch(label)) and not any(text[0].isalpha() for text in figures)


def _read_person(row: Row, header: Row, columns: dict[str, int]) -> Person:
    errors = []

    def text(name: str) -> str:
        cell = _cell(row, columns[name]) if name in columns else ""
        if error := _damage(cell):
            errors.append(f"{_tidy(header.cells[columns[name]])}: {error}")
        return _tidy(cell)

    real_name = _whole_name(text("name"), text("first_name"), text("last_name"))
    student_id, username = (
        re.sub(r"\A(\d+)[.,]00?\Z", r"\1", text(name).removeprefix("'"))
        for name in ("student_id", "username")
    )
    if any(map(_tidy, row.cells[len(header.cells) :])):
        errors.append("It has more cells than headings. Put a name with a comma in quotes.")
    if not words(f"{real_name} {student_id} {username}"):
        errors.append("It has no name, student id or username.")
    for label, value, longest in [
        ("name", real_name, LONGEST_REAL_NAME),
        ("student id", student_id, LONGEST_STUDENT_ID),
        ("username", username, LONGEST_NAME),
    ]:
        if len(value) > longest:
            errors.append(f"The {label} is longer than {longest} characters.")
    if username:
        try:
            validate_name(username)
            validate_not_reserved(username)
        except ValidationError as error:
            errors.append(f"Username: {error.messages[0]} Leave it empty to have one made.")
    return Person(row.number, real_name, student_id, username, errors)


def _damage(cell: object) -> str:
    """What a spreadsheet did to this cell that cannot be undone."""
    text = _tidy(cell)
    if not isinstance(cell, str) or re.fullmatch(r"\d(?:[.,]\d+E\+?|E\+)\d+", text, re.IGNORECASE):
        return f"the spreadsheet made a date or a rounded number of it ({text}). {AS_TEXT}"
    if _SPREADSHEET_ERROR.fullmatch(text):
        return f"the cell holds the error {text}."
    if re.search("[?\ufffd]|[ÃÅÄ][\x80-\xbf]", text):
        return f"“{text[:40]}” seems to have lost letters when it was saved. Mend it. {HOW_TO_SAVE}"
    if any(unicodedata.category(character) == "Cc" for character in text):
        return "the cell has a control character in it."
    return ""


def _whole_name(name: str, first: str, last: str) -> str:
    """Beside one of the parts, "Name" is either the other part or the whole."""
    if name and set(words(f"{first} {last}")) <= set(words(name)):
        return name
    return f"{first or name} {last or name}".strip()
