from django.contrib import messages
from django.core.exceptions import ValidationError
from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_POST

from tournaments.brackets.reports.marks import Marks
from tournaments.brackets.reports.report import TournamentReport
from tournaments.brackets.views.public import find_tournament
from tournaments.similarity.handouts import add_handout
from tournaments.similarity.making import bring_up_to_date
from tournaments.similarity.models import Handout
from tournaments.similarity.reading import CAUTION, Reading
from tournaments.spaces import rules
from tournaments.web.refusals import telling_refusals

PAIRS_ON_A_PAGE = 50


def _context(request: HttpRequest, reading: Reading) -> dict[str, object]:
    tournament = reading.tournament
    marks = Marks(TournamentReport(tournament, request.user))
    return {"tournament": tournament, "reading": reading, "marks": marks, "caution": CAUTION}


@rules.SEE_SOURCE.page
def report(request: HttpRequest, slug: str) -> HttpResponse:
    reading = Reading(find_tournament(slug), request.user)
    context = _context(request, reading) | {
        "page": Paginator(reading.pairs, PAIRS_ON_A_PAGE).get_page(request.GET.get("page")),
        "handouts": Handout.objects.defer("archive").order_by("pk"),
    }
    return render(request, "similarity/report.html", context)


@rules.SEE_SOURCE.page
def pair(request: HttpRequest, slug: str, first: int, second: int) -> HttpResponse:
    reading = Reading(find_tournament(slug), request.user)
    found = reading.pair(first, second)
    context = _context(request, reading) | {
        "pair": found,
        "passages": reading.passages(found),
        "weights_path": reading.weights_path(found),
    }
    return render(request, "similarity/pair.html", context)


@rules.SEE_SOURCE.page
@require_POST
def update(request: HttpRequest, slug: str) -> HttpResponse:
    bring_up_to_date(find_tournament(slug))
    return redirect("similarity", slug)


@rules.SET_UP.page
@require_POST
def hand_out(request: HttpRequest, slug: str) -> HttpResponse:
    tournament = find_tournament(slug)
    with telling_refusals(request):
        if not (files := request.FILES.getlist("file")):
            raise ValidationError("Choose a file first.")
        messages.success(request, f"{add_handout(files[0])} is left out from now on.")
        bring_up_to_date(tournament)
    return redirect("similarity", slug)


@rules.SET_UP.page
@require_POST
def remove_handout(request: HttpRequest, slug: str, handout_id: int) -> HttpResponse:
    tournament = find_tournament(slug)
    Handout.objects.filter(pk=handout_id).delete()
    bring_up_to_date(tournament)
    return redirect("similarity", slug)
