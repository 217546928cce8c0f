from django import forms
from django.core.exceptions import BadRequest
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_http_methods

from tournaments.matches.views import says_what_is_not_kept
from tournaments.reviews import asking
from tournaments.reviews.sections import MISTAKES_IN_A_SECTION, game_section, version_section
from tournaments.reviews.subjects import (
    MOST_SAMPLE_GAMES,
    SAMPLE_GAMES,
    MatchGame,
    TableGame,
    VersionGames,
)
from tournaments.spaces import rules
from tournaments.spaces.polling import polled
from tournaments.submissions.lookups import find_version
from tournaments.tables.views import own_table
from tournaments.web.refusals import telling_refusals

MISTAKES_ON_THE_PAGE = 30


class SampleForm(forms.Form):
    seats = forms.IntegerField(min_value=1, max_value=99, required=False)
    games = forms.IntegerField(min_value=1, max_value=MOST_SAMPLE_GAMES, required=False)


@rules.TAKE_PART.page
@says_what_is_not_kept
def game(request: HttpRequest, match_id: int, deal: int, leg: int) -> HttpResponse:
    return _one_game(request, MatchGame.find(request.user, match_id, deal, leg))


@rules.TAKE_PART.page
def table(request: HttpRequest, table_id: int) -> HttpResponse:
    return _one_game(request, TableGame(own_table(request, table_id, rank__isnull=False)))


def _one_game(request: HttpRequest, subject: MatchGame | TableGame) -> HttpResponse:
    """Ask for the review, or answer a poll with its section of the replay's page."""
    if request.method == "POST":
        with telling_refusals(request):
            asking.ask(subject)
    elif "HX-Request" in request.headers:
        return render(request, "reviews/game.html", game_section(subject))
    return redirect(subject.page)


@rules.TAKE_PART.page
@require_http_methods(["GET", "HEAD", "POST"])
@polled(shared=False)
def version(request: HttpRequest, game: str, owner: str, name: str, number: int) -> HttpResponse:
    found = find_version(game, owner, name, number)
    form = SampleForm(request.GET.dict() | request.POST.dict())
    if not form.is_valid():
        raise BadRequest(f"`seats` is a table size, and `games` is 1 to {MOST_SAMPLE_GAMES}.")
    seats, games = form.cleaned_data["seats"], form.cleaned_data["games"] or SAMPLE_GAMES
    subject = VersionGames(found, request.user, seats, games)
    if request.method != "POST":
        most = MISTAKES_IN_A_SECTION if "brief" in request.GET else MISTAKES_ON_THE_PAGE
        context = version_section(subject, most, request.GET.get("kind", ""))
        return render(request, "reviews/version.html", context)
    with telling_refusals(request):
        (asking.call_off if "stop" in request.POST else asking.ask)(subject)
    return redirect(subject.page)
