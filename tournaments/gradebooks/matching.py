"""Which person each row of a gradebook is about. A doubtful row is nobody's."""

from collections import Counter, defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass

from tournaments.brackets.marking.marks import Mark
from tournaments.gradebooks.gradebook import Gradebook
from tournaments.members.importing.columns import words
from tournaments.members.importing.roster import Person, tidy

NOBODY = "Nobody here has this id, mail address, username or name."
SEVERAL = "It fits more than one person."
OTHER_NAME = "It fits {} by {}, but the name is another."
OTHER_ID = "It fits {} by {}, but the student id is another."
TWICE = "Another row also fits {}."
MISALIGNED = "It has more cells than there are headings."


@dataclass(frozen=True)
class Matched:
    person: Person
    mark: Mark | None = None
    by: str = ""  # what the two have in common
    problem: str = ""


def match_rows(gradebook: Gradebook, marks: Sequence[Mark]) -> list[Matched]:
    index = _Index(gradebook, marks)
    rows = list(map(index.match, gradebook.people))
    uses = Counter(row.mark.participant.player_id for row in rows if row.mark)
    return [
        Matched(row.person, problem=TWICE.format(row.mark.name))
        if row.mark and uses[row.mark.participant.player_id] > 1
        else row
        for row in rows
    ]


class _Index:
    def __init__(self, gradebook: Gradebook, marks: Sequence[Mark]) -> None:
        def by(key: Callable[[Mark], str]) -> dict[str, list[Mark]]:
            found = defaultdict(list)
            for mark in marks:
                found[key(mark)].append(mark)
            return {text: each for text, each in found.items() if text}

        self._gradebook = gradebook
        self._ids = by(lambda mark: _id(mark.participant.student_id))
        self._addresses = by(lambda mark: mark.participant.entry.email.casefold())
        self._usernames = by(lambda mark: mark.participant.player.username.casefold())
        self._names = by(lambda mark: _name(mark.participant.real_name))
        # Canvas's own ids, say, are not those of the class list, and then tell nothing.
        self._ids_tell = any(
            _may_be_named(mark, person)
            for person in gradebook.people
            for mark in self._ids.get(_id(person.student_id), [])
        )

    def match(self, person: Person) -> Matched:
        if self._gradebook.is_misaligned(person):
            return Matched(person, problem=MISALIGNED)
        by, marks = self._candidates(person)
        if len(marks) != 1:
            return Matched(person, problem=SEVERAL if marks else NOBODY)
        [mark] = marks
        ids = {_id(person.student_id), _id(mark.participant.student_id)} - {""}
        if self._ids_tell and len(ids) > 1:
            return Matched(person, problem=OTHER_ID.format(mark.name, by))
        if not _may_be_named(mark, person):
            return Matched(person, problem=OTHER_NAME.format(mark.name, by))
        return Matched(person, mark, by)

    def _candidates(self, person: Person) -> tuple[str, list[Mark]]:
        """The surest thing by which a row fits anyone, and all whom it fits that surely."""
        cells = [tidy(cell).casefold() for cell in self._gradebook.rows[person.row].cells if cell]
        by_id = self._ids.get(_id(person.student_id), []) if self._ids_tell else []
        by_address = [mark for cell in cells for mark in self._addresses.get(cell, [])]
        if sure := {mark.participant.player_id: mark for mark in by_id + by_address}:
            return "student id" if by_id else "mail address", list(sure.values())
        # A pupil may have chosen a username that is another's login, so it needs a listed name too.
        by_username = self._usernames.get(person.username.casefold(), [])
        if listed := [mark for mark in by_username if _is_listed(mark)]:
            return "username", listed
        if not person.has_half_name and (named := self._names.get(_name(person.real_name))):
            return "name", named
        return "username", by_username


def _is_listed(mark: Mark) -> bool:
    return bool(mark.participant.real_name)


def _may_be_named(mark: Mark, person: Person) -> bool:
    """Whether the two names share a word, or one is missing."""
    here, there = set(words(mark.participant.real_name)), set(words(person.real_name))
    return not (here and there) or bool(here & there)


def _id(text: str) -> str:
    """An id without the zeros in front, which a spreadsheet drops."""
    return text.casefold().lstrip("0")


def _name(text: str) -> str:
    return " ".join(sorted(words(text)))
