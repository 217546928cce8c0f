"""The marks as a sheet, with one row for each person."""

from django.http import HttpResponse

from tournaments.brackets.marking.marks import Mark, marks_of
from tournaments.brackets.marking.scheme import Scheme
from tournaments.brackets.models import Tournament
from tournaments.web.spreadsheets import csv_response, xlsx_response

PERSON = ["player", "real_name", "student_id", "email", "class", "team", "bot", "version"]
RESULT = ["band", "flagged", "days_late", "penalty", "place", "place_mark"]
MARK = ["earned", "override_reason", "mark", "final", "note"]


def mark_sheet(tournament: Tournament, extension: str) -> HttpResponse:
    scores = [f"score against {rival}" for rival in Scheme(tournament).rivals]
    respond = xlsx_response if extension == "xlsx" else csv_response
    rows = map(_row, marks_of(tournament))
    return respond(f"{tournament.slug}-marks.{extension}", PERSON + scores + RESULT + MARK, rows)


def _row(mark: Mark) -> list[object]:
    person = mark.participant
    cells = mark.cells() | {"email": person.entry.email, "class": ", ".join(person.class_names)}
    scores = [score and round(score, 4) for score in mark.scores]
    return [*map(cells.get, PERSON), *scores, *map(cells.get, RESULT + MARK)]
