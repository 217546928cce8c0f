"""The people that a file lists, and what is wrong with each row. Needs no database."""

import re
import unicodedata
from dataclasses import dataclass, field, replace

from django.core.exceptions import ValidationError
from django.core.validators import ProhibitNullCharactersValidator

from tournaments.members.importing.columns import (
    FIELDS,
    IDENTIFYING,
    count_headings,
    find_columns,
    words,
)
from tournaments.members.importing.sheets import (
    HOW_TO_SAVE,
    MOST_PLAYERS,
    ROWS_TO_HEADER,
    TOO_MANY,
    Cell,
    NotText,
    Row,
    Sheet,
)
from tournaments.members.models import RosterEntry
from tournaments.players.names import (
    LONGEST_NAME,
    LONGEST_REAL_NAME,
    LONGEST_STUDENT_ID,
    validate_name,
    validate_not_reserved,
)

AS_TEXT = "Format the column as text, and type or paste it again."
NAME_FIELDS = {"name", "first_name", "last_name"}
_SUMMARY = re.compile(
    r"(?:(?:grand )?totals?|count|sum|(?:class )?average|date|points(?: possible)?)[\s:\d]*",
    re.IGNORECASE,
)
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
    has_half_name: bool = False  # such as a surname, which does not tell who is meant
    email: str = ""
    team: str = ""
    unread: str = ""  # says which of those two was left out, and why


@dataclass(frozen=True)
class Layout:
    """How a sheet is read."""

    header: int  # the number of the row with the headings, or 0
    columns: dict[str, int]  # for each of FIELDS that the sheet has, its column's index
    left_out: frozenset[int] = frozenset()  # numbers of rows


@dataclass(frozen=True)
class Roster:
    people: list[Person]
    left_out: list[Person]
    ignored_columns: list[str]
    has_half_names: bool


def guess_layout(sheet: Sheet) -> Layout:
    best = max(sheet.rows[:ROWS_TO_HEADER], key=count_headings)
    layout = Layout(best.number, find_columns(best)) if count_headings(best) else Layout(0, {})
    if best is sheet.rows[-1] and layout.header:
        raise ValidationError(f"There is nobody below the headings in row {best.number}.")
    layout = replace(layout, left_out=_rows_of_nobody(sheet, layout))
    if sum(row.number > layout.header for row in sheet.rows) - len(layout.left_out) > MOST_PLAYERS:
        raise ValidationError(TOO_MANY)
    return layout


def changed_layout(sheet: Sheet, before: Layout, chosen: Layout) -> Layout:
    """The organiser's choice, with the rows that were left out by a guess judged anew."""
    old, new = _rows_of_nobody(sheet, before), _rows_of_nobody(sheet, chosen)
    return replace(chosen, left_out=(chosen.left_out - (old - new)) | (new - old))


def read_roster(sheet: Sheet, layout: Layout) -> Roster:
    names = column_names(sheet, layout.header)
    width = len(_header(sheet, layout.header).cells) or len(names)
    rows = [row for row in sheet.rows if row.number > layout.header and layout.columns]
    everyone = [_read_person(row, layout.columns, names, width) for row in rows]
    ignored = [
        name
        for index, name in enumerate(names)
        if index not in layout.columns.values() and any(row.cell(index) for row in rows)
    ]
    return Roster(
        [person for person in everyone if person.row not in layout.left_out],
        [person for person in everyone if person.row in layout.left_out],
        ignored,
        has_half_names=NAME_FIELDS & layout.columns.keys() in ({"first_name"}, {"last_name"}),
    )


def column_names(sheet: Sheet, header: int) -> list[str]:
    """Each column's heading, or else its number."""
    headings, width = _header(sheet, header), max(len(row.cells) for row in sheet.rows)
    return [tidy(headings.cell(index)) or f"Column {index + 1}" for index in range(width)]


def _header(sheet: Sheet, number: int) -> Row:
    return next((row for row in sheet.rows if row.number == number), Row(0, []))


def tidy(cell: Cell) -> str:
    text = " ".join(_INVISIBLE.sub("", unicodedata.normalize("NFC", str(cell))).split())
    # The two ways in which exports, ours among them, tell Excel that 007 is text.
    if kept_as_text := re.fullmatch(r"""="([^"]*)"|'([\d=+@-].*)""", text):
        return kept_as_text[1] or kept_as_text[2] or ""
    return "" if _NO_VALUE.fullmatch(text) else text


def _rows_of_nobody(sheet: Sheet, layout: Layout) -> frozenset[int]:
    """The rows that list no person: totals, repeated headings, and a gradebook's notes."""
    header = _header(sheet, layout.header)
    indexes = sorted(index for name, index in layout.columns.items() if name in IDENTIFYING)
    headings = [tidy(header.cell(index)) for index in indexes]
    found, list_has_begun = set(), False
    for row in sheet.rows:
        if row.number > layout.header and indexes:
            read = [tidy(row.cell(index)) for index in indexes]
            is_note = not any(read) and not list_has_begun
            if is_note or (any(read) and read == headings) or _is_summary(row, read):
                found.add(row.number)
            else:
                list_has_begun = True
    return frozenset(found)


def _is_summary(row: Row, read: list[str]) -> bool:
    """Whether the row is a label such as "Total", with no name or mail address beside it."""
    texts = [text for cell in row.cells if cell and (text := tidy(cell))]
    labels = [text for text in [*texts[:1], *read] if _SUMMARY.fullmatch(text)]
    has_name = any(text[:1].isalpha() and text not in labels for text in read)
    return bool(labels) and not has_name and not any("@" in text for text in texts)


def _read_person(row: Row, columns: dict[str, int], names: list[str], width: int) -> Person:
    errors = []

    def text(name: str) -> str:
        cell = row.cell(columns[name]) if name in columns else ""
        if error := _damage(cell):
            errors.append(f"{names[columns[name]]}: {error}")
        return tidy(cell)

    name, first, last = text("name"), text("first_name"), text("last_name")
    real_name = _whole_name(name, first, last)
    # Brightspace puts # before both, to keep them text in a spreadsheet.
    student_id, username = (
        re.sub(r"\A(\d+)[.,]00?\Z", r"\1", text(key).removeprefix("'").removeprefix("#"))
        for key in ("student_id", "username")
    )
    if any(map(tidy, row.cells[width:])):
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
    has_half_name = _is_one_word(real_name) or (not name and bool(first) != bool(last))
    person = Person(row.number, real_name, student_id, username, errors, has_half_name)
    _read_extras(person, {name: tidy(row.cell(index)) for name, index in columns.items()})
    return person


def _read_extras(person: Person, cells: dict[str, str]) -> None:
    """Read the mail address and the group. A bad one is left out, and does not stop the import."""
    for name in ("email", "team"):
        value = cells.get(name, "")
        value = value.lower().removeprefix("mailto:") if name == "email" else value
        try:
            ProhibitNullCharactersValidator()(value)
            setattr(person, name, RosterEntry._meta.get_field(name).clean(value, None))  # type: ignore[union-attr]
        except ValidationError as error:
            person.unread += f"{FIELDS[name]} is not read. {error.messages[0]} "


def _is_one_word(name: str) -> bool:
    """Whether a name is one word.

    Never in a script without capitals, where a whole name has no space.
    """
    return len(name.replace(",", " ").split()) == 1 and name.lower() != name.upper()


def _damage(cell: Cell) -> str:
    """What a spreadsheet did to this cell that cannot be undone."""
    text = tidy(cell)
    if isinstance(cell, NotText) or re.fullmatch(r"\d(?:[.,]\d+E\+?|E\+)\d+", text, re.IGNORECASE):
        return f"the spreadsheet made a date or a rounded number of it ({text}). {AS_TEXT}"
    if _SPREADSHEET_ERROR.fullmatch(text):
        return f"the cell holds the error {text}."
    if re.search("[?\ufffd]|[ÃÅÄ][\x80-\xbf]", text):
        return f"“{text[:40]}” seems to have lost letters when it was saved. Mend it. {HOW_TO_SAVE}"
    if any(unicodedata.category(character) == "Cc" for character in text):
        return "the cell has a control character in it."
    return ""


def _whole_name(name: str, first: str, last: str) -> str:
    """Join a person's name from its columns.

    Beside one of the parts, "Name" is either the other part or the whole.
    """
    if name and set(words(f"{first} {last}")) <= set(words(name)):
        return name
    return f"{first or name} {last or name}".strip()
