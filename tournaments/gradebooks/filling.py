"""What goes into a column of a gradebook, and who is left out."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

from tournaments.brackets.marking.marks import Mark
from tournaments.brackets.marking.scheme import DIGITS
from tournaments.brackets.models import Absence
from tournaments.gradebooks.gradebook import Column, Gradebook
from tournaments.gradebooks.matching import Matched, match_rows
from tournaments.gradebooks.writing import with_cells
from tournaments.members.importing.roster import tidy

EXCUSED = "EX"  # as Canvas writes it


@dataclass(frozen=True)
class Line:
    """A row of the gradebook. Without a `grade` its cell stays as it is, and `problem` says why."""

    matched: Matched
    before: str
    grade: float | None = None
    problem: str = ""


@dataclass
class Filling:
    gradebook: Gradebook
    column: Column
    marks: Sequence[Mark]
    full_mark: float
    chosen_out_of: float | None = None

    @property
    def out_of(self) -> float:
        """The grade that the full mark becomes."""
        return self.chosen_out_of or self.column.out_of or self.full_mark

    @cached_property
    def lines(self) -> list[Line]:
        return list(map(self._line, match_rows(self.gradebook, self.marks)))

    @property
    def filled(self) -> list[Line]:
        return [line for line in self.lines if line.grade is not None]

    @property
    def left(self) -> list[Line]:
        return [line for line in self.lines if line.grade is None]

    @cached_property
    def missing(self) -> list[Mark]:
        """Those who have a mark here, but no row."""
        rows = (line.matched.mark for line in self.lines)
        found = {mark.participant.player_id for mark in rows if mark}
        return [mark for mark in self.marks if mark.participant.player_id not in found]

    def file(self) -> bytes:
        grades = {line.matched.person.row: line.grade or 0 for line in self.filled}
        return with_cells(self.gradebook, self.column.index, grades)

    def _line(self, matched: Matched) -> Line:
        before = tidy(self.gradebook.rows[matched.person.row].cell(self.column.index))
        if not (mark := matched.mark):
            return Line(matched, before, problem=matched.problem)
        if before.upper() == EXCUSED:
            return Line(matched, before, problem="The gradebook has them as excused.")
        if mark.mark is None or not mark.is_final:
            return Line(matched, before, problem="Their mark is not final yet.")
        is_absent = mark.participant.absence == Absence.NOT_ENTERED and not mark.override
        if is_absent and before:  # as when a few pupils take the assignment again
            return Line(matched, before, problem="They were not entered, and have a grade.")
        scale = self.out_of / self.full_mark if self.full_mark else 1
        return Line(matched, before, round(mark.mark * scale, DIGITS))
