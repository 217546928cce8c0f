from django.core.exceptions import ValidationError
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.views.decorators.cache import never_cache

from tournaments.brackets.marking.marks import marks_of
from tournaments.brackets.marking.progress import Progress
from tournaments.brackets.marking.scheme import Scheme
from tournaments.brackets.marking.views import find_marking
from tournaments.brackets.models import Tournament
from tournaments.gradebooks import forms
from tournaments.gradebooks.filling import Filling
from tournaments.gradebooks.gradebook import Column, Gradebook
from tournaments.gradebooks.mark_sheet import mark_sheet
from tournaments.gradebooks.overview import Overview
from tournaments.spaces import rules
from tournaments.web.spreadsheets import CSV, XLSX, attachment


@never_cache
@rules.SEE_MARKS.page
def overview(request: HttpRequest, slug: str) -> HttpResponse:
    tournament = find_marking(slug)
    context = {"tournament": tournament, "overview": Overview(tournament)}
    return render(request, "gradebooks/overview.html", context)


@never_cache
@rules.SEE_MARKS.page
def sheet(request: HttpRequest, slug: str, extension: str) -> HttpResponse:
    return mark_sheet(find_marking(slug), extension)


@never_cache
@rules.SEE_MARKS.page
def gradebook(request: HttpRequest, slug: str) -> HttpResponse:
    """Take a file, then a column, and then give the file back."""
    tournament = find_marking(slug)
    is_file = request.method == "POST" and "sealed" not in request.POST
    form = forms.FileForm(request.POST, request.FILES) if is_file else forms.FileForm()
    problems = []
    try:
        if "sealed" in request.POST:
            return _with_file(request, tournament, *forms.unseal(request.POST["sealed"]))
        if form.is_valid():
            file = form.cleaned_data["file"]
            return _with_file(request, tournament, file.name, forms.read_upload(file))
    except ValidationError as error:
        problems = error.messages
    context = {"tournament": tournament, "form": form, "problems": problems}
    return render(request, "gradebooks/choose_file.html", context)


def _with_file(
    request: HttpRequest, tournament: Tournament, name: str, book: Gradebook
) -> HttpResponse:
    only = {"column": book.columns[0].index} if len(book.columns) == 1 else None
    form = forms.ColumnForm(book, request.POST if "sealed" in request.POST else only)
    context = {"tournament": tournament, "form": form, "name": name}
    if form.is_valid():
        column = form.columns[form.cleaned_data["column"]]
        filling = filling_for(tournament, book, column, form.cleaned_data["out_of"])
        if "download" in request.POST:
            return filled_file(name, filling)
        context |= {"filling": filling, "progress": Progress(Scheme(tournament))}
    return render(request, "gradebooks/preview.html", context | {"sealed": forms.seal(name, book)})


def filling_for(
    tournament: Tournament, book: Gradebook, column: Column, out_of: float | None
) -> Filling:
    return Filling(book, column, marks_of(tournament), Scheme(tournament).full_mark, out_of)


def filled_file(name: str, filling: Filling) -> HttpResponse:
    media_type = CSV if filling.gradebook.sheet.separator else XLSX
    return attachment(forms.filled_name(name, filling.gradebook), [filling.file()], media_type)
