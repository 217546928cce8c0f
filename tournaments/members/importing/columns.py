"""What the headings of a class list mean."""

import re
import unicodedata

from tournaments.members.importing.sheets import Row

IDENTIFYING = {
    "name": "Whole name",
    "first_name": "First name",
    "last_name": "Last name",
    "student_id": "Student id",
    "username": "Username",
}
FIELDS = IDENTIFYING | {"email": "Mail address", "team": "Group"}
# Only a first guess, as the organiser chooses the columns in the preview.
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
    "id nummer, matrikelnummer, pupil id, admission number, registration number, candidate number, "
    "roll number, roll no, id",
    "username": "username, user, login, login name, handle, benutzername",
    "email": "email, email address, mail, mail address, student email, school email, "
    "e mail adresse, adresse de courriel, courriel, correo electrónico, dirección de correo",
    "team": "team, team name, group, group name, groups, project group, gruppe, gruppen, équipe, "
    "groupe, groupes, equipo, grupo, grupos, groep",
}


def words(text: str) -> list[str]:
    """The words of a text, without case, accents or punctuation."""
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


def _either_meaning(heading: str) -> tuple[str, int] | None:
    """The one field that a heading such as "Preferred/First Name" can mean."""
    meanings = {_MEANINGS.get(_key(part)) for part in heading[:100].split("/")} - {None}
    return meanings.pop() if len(meanings) == 1 else None


def _candidates(row: Row) -> dict[str, list[tuple[int, int]]]:
    found: dict[str, list[tuple[int, int]]] = {}
    for index, cell in enumerate(row.cells):
        if cell and (meaning := _MEANINGS.get(_key(cell)) or _either_meaning(str(cell))):
            field, rank = meaning
            found.setdefault(field, []).append((rank, index))
    return found


def count_headings(row: Row) -> int:
    return len(_candidates(row).keys() & IDENTIFYING)


def find_columns(header: Row) -> dict[str, int]:
    """Each field that the header names, and its column's index. A tie is left to the organiser."""
    columns = {}
    for field, candidates in _candidates(header).items():
        (rank, index), *others = sorted(candidates)
        if not others or others[0][0] != rank:
            columns[field] = index
    return columns
