"""What the headings of a class list mean."""

import re
import unicodedata

from django.core.exceptions import ValidationError

from tournaments.players.importing.sheets import Row

# Of several headings for one field, the earliest here wins: a bare "ID" is often a row number.
HEADINGS = {
    "name": "full name, real name, student name, name, student, pupil, pupil name, learner, "
    "participant, display name, last first, last name first name, surname first name, "
    "first name last name, first and last name, nombre completo",
    "first_name": "first name, given name, given names, forename, forenames, first, given, "
    "student first name, vorname, prénom, nombre, voornaam",
    "last_name": "last name, surname, family name, last, family, student last name, nachname, "
    "familienname, nom, nom de famille, apellido, apellidos, achternaam",
    "student_id": "student id, student number, student no, student nr, student id number, "
    "sis user id, sis id, id number, id no, sid, org defined id, matriculation number, matric no, "
    "matrikelnummer, pupil id, admission number, registration number, candidate number, "
    "roll number, roll no, id",
    "username": "username, user, login, login name, handle, benutzername",
}


def words(text: str) -> list[str]:
    """Without case, accents or punctuation."""
    decomposed = unicodedata.normalize("NFKD", text.casefold())
    # Only the accents of alphabets: in Indic scripts and kana, a mark makes another name.
    plain = re.sub("[\u0300-\u036f]", "", decomposed)
    return "".join(c if unicodedata.category(c)[0] in "LMN" else " " for c in plain).split()


def _key(heading: object) -> str:
    without_remarks = re.sub(r"\([^()]*\)", "", str(heading)[:100])
    return "".join(words(re.sub(r"(?<=\w) ?#", "number", without_remarks)))


_MEANINGS = {
    _key(heading): (field, rank)
    for field, headings in HEADINGS.items()
    for rank, heading in enumerate(headings.split(","))
}


def _candidates(row: Row) -> dict[str, list[tuple[int, int]]]:
    found: dict[str, list[tuple[int, int]]] = {}
    for index, cell in enumerate(row.cells):
        if cell and (meaning := _MEANINGS.get(_key(cell))):
            field, rank = meaning
            found.setdefault(field, []).append((rank, index))
    return found


def count_headings(row: Row) -> int:
    return len(_candidates(row))


def find_columns(header: Row) -> dict[str, int]:
    """Each field that the header has, and the index of its column."""
    columns = {}
    for field, candidates in _candidates(header).items():
        (rank, index), *others = sorted(candidates)
        if others and others[0][0] == rank:
            raise ValidationError(
                f"Two columns are headed “{header.cells[index]}”. Rename or delete one."
            )
        columns[field] = index
    return columns
