"""The organiser's buttons on the Manage page and the projector."""

from django import forms
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.template.defaultfilters import pluralize
from django.urls import reverse
from django.views.decorators.http import require_POST

from tournaments.brackets.reports.marks import Marks
from tournaments.brackets.reports.report import TournamentReport
from tournaments.brackets.running.controls import CONTROLS, NOT_OVER, operate
from tournaments.brackets.views.public import find_tournament
from tournaments.brackets.views.questions import Question
from tournaments.players.authentication import signed_in_player
from tournaments.spaces import rules
from tournaments.web.confirming import ask_first
from tournaments.web.refusals import telling_refusals

MOST_NAMES = 20


@rules.SET_UP.page
@require_POST
def control(request: HttpRequest, slug: str, action: str) -> HttpResponse:
    if action not in CONTROLS:
        raise Http404
    tournament = find_tournament(slug)
    manage = reverse("manage-tournament", args=[slug])
    question = _question(action, TournamentReport(tournament, request.user))
    if question and (page := ask_first(request, back=manage, **question)):
        return page
    with telling_refusals(request):
        round = forms.IntegerField(required=False).clean(request.POST.get("round"))
        operate(action, tournament, signed_in_player(request), round)
    if request.POST.get("from") == "projector":
        return redirect("tournament-projector", slug)
    if action.startswith("start") and not (tournament.awaits_start or tournament.has_bands):
        return redirect(tournament)
    return redirect(manage)


def _question(action: str, report: TournamentReport) -> Question | None:
    """What to ask before an action that cannot be undone. One that will be refused needs none."""
    tournament = report.tournament
    if action in ("start", "start-without-waiting") and tournament.awaits_start:
        return Question(
            question=f"Start {tournament}?",
            consequence=_what_a_start_does(report, waits=action == "start"),
            button="Start the tournament",
        )
    if action == "cancel" and tournament.status in NOT_OVER:
        lost = "no mark can be set or released" if tournament.has_bands else "there is no champion"
        return Question(
            question=f"Cancel {tournament}?",
            consequence=f"No more matches are played, and {lost}. "
            "Results so far stay. It cannot be resumed.",
            button="Cancel the tournament",
        )
    if action == "reveal-all" and tournament.is_holding:
        return Question(
            question=f"Reveal all results of {tournament}?",
            consequence="Everyone sees all rounds at once, and the champion as soon as there "
            "is one. They cannot be hidden again.",
            button="Reveal everything",
        )
    return None


def _what_a_start_does(report: TournamentReport, *, waits: bool) -> str:
    ready = len(report.entrants)
    sentences = [f"Entry closes, with {ready} entrant{pluralize(ready)} ready to play."]
    if (tournament := report.tournament).has_bands:
        if tournament.entry_ends and not tournament.entry_has_ended:
            sentences.append("The deadline is still to come, and this moves it to now.")
        sentences.append("Marking begins, and the bands cannot be changed any more.")
        sentences.append("Late work, and that of anyone with more time, is marked when it comes.")
        return " ".join(sentences)
    if absent := [one.name for one in Marks(report).absent]:
        more = f" and {len(absent) - MOST_NAMES} more" if len(absent) > MOST_NAMES else ""
        sentences.append(f"With no bot to play so far: {', '.join(absent[:MOST_NAMES])}{more}.")
    if not waits:
        sentences.append("Uploads that are still being checked do not count, and extensions end.")
    sentences.append("Once it has begun, nobody can be added and the set-up cannot be changed.")
    return " ".join(sentences)
