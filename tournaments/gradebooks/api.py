"""The routes that take marks into a gradebook."""

import ninja
from django.http import HttpRequest, HttpResponse
from ninja import File, Form, UploadedFile

from tournaments.brackets.marking.views import find_marking
from tournaments.brackets.setup.setting_up import require_valid
from tournaments.gradebooks import forms
from tournaments.gradebooks.filling import Line
from tournaments.gradebooks.mark_sheet import mark_sheet
from tournaments.gradebooks.views import filled_file, filling_for
from tournaments.spaces import rules
from tournaments.web.api_files import download
from tournaments.web.spreadsheets import CSV, XLSX

router = ninja.Router(tags=["marking"], auth=rules.SEE_MARKS.api)

ONE = "tournaments/{slug}"


class GradebookRowOut(ninja.Schema):
    row: int
    name: str
    student_id: str
    player: str | None
    matched_by: str
    before: str = ninja.Field(description="What its cell holds now.")
    grade: float | None = ninja.Field(description="Null if the cell stays as it is.")
    problem: str


class GradebookOut(ninja.Schema):
    columns: list[str] = ninja.Field(description="The headings of those that can take marks.")
    out_of: float | None = None
    rows: list[GradebookRowOut] = []
    missing: list[str] = ninja.Field([], description="The players who have no row in the file.")


@router.get(f"{ONE}/marks.csv", summary="Download its marks as CSV", openapi_extra=download(CSV))
def marks_csv(request: HttpRequest, slug: str) -> HttpResponse:
    return mark_sheet(find_marking(slug), "csv")


@router.get(f"{ONE}/marks.xlsx", summary="Download its marks as xlsx", openapi_extra=download(XLSX))
def marks_xlsx(request: HttpRequest, slug: str) -> HttpResponse:
    return mark_sheet(find_marking(slug), "xlsx")


@router.post(f"{ONE}/gradebook", response=GradebookOut, summary="Fill in a gradebook")
def gradebook(
    request: HttpRequest,
    slug: str,
    file: File[UploadedFile],
    column: Form[str] = "",
    out_of: Form[str] = "",
    preview: bool = False,
) -> HttpResponse | dict[str, object]:
    """Gives the file with the marks in that column. With `preview`, it says what it would do."""
    tournament, book = find_marking(slug), forms.read_upload(file)
    require_valid(form := forms.OutOfForm({"out_of": out_of}))
    headings: dict[str, object] = {"columns": [each.heading for each in book.columns]}
    if preview and not column:
        return headings
    filling = filling_for(tournament, book, book.column_named(column), form.cleaned_data["out_of"])
    if not preview:
        return filled_file(file.name or "gradebook", filling)
    return headings | {
        "out_of": filling.out_of,
        "rows": list(map(_row, filling.lines)),
        "missing": [mark.participant.player.username for mark in filling.missing],
    }


def _row(line: Line) -> dict[str, object]:
    person, mark = line.matched.person, line.matched.mark
    return {
        "row": person.row,
        "name": person.real_name,
        "student_id": person.student_id,
        "player": mark and mark.participant.player.username,
        "matched_by": line.matched.by,
        "before": line.before,
        "grade": line.grade,
        "problem": line.problem,
    }
