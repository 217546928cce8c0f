"""The organiser's buttons on the Manage page and the projector."""

from django import forms
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.template.defaultfilters import pluralize
from django.urls import reverse
from django.views.decorators.http import require_POST

from tournaments.brackets.controls import CONTROLS, NOT_OVER, operate
from tournaments.brackets.field import gather
from tournaments.brackets.models import Tournament
from tournaments.brackets.views import find_tournament
from tournaments.confirming import ask_first
from tournaments.players.authentication import signed_in_player, staff_required
from tournaments.refusals import telling_refusals


@staff_required
@require_POST
def control(request: HttpRequest, slug: str, action: str) -> HttpResponse:
    if action not in CONTROLS:
        raise Http404
    tournament = find_tournament(slug)
    manage = reverse("manage-tournament", args=[slug])
    if (words := _question(action, tournament)) and (
        page := ask_first(request, **words, back=manage)
    ):
        return page
    with telling_refusals(request):
        round = forms.IntegerField(required=False).clean(request.POST.get("round"))
        operate(action, tournament, signed_in_player(request), round)
    if request.POST.get("from") == "projector":
        return redirect("tournament-projector", slug)
    if action.startswith("start") and not tournament.awaits_start:
        return redirect(tournament)
    return redirect(manage)


def _question(action: str, tournament: Tournament) -> dict[str, str] | None:
    """What to ask before an action that cannot be undone. One that will be refused needs none."""
    if action in ("start", "start-without-waiting") and tournament.awaits_start:
        return {
            "question": f"Start {tournament}?",
            "consequence": _what_a_start_does(tournament, waits=action == "start"),
            "button": "Start the tournament",
        }
    if action == "cancel" and tournament.status in NOT_OVER:
        return {
            "question": f"Cancel {tournament}?",
            "consequence": "No more matches are played, and there is no champion. "
            "Results so far stay. It cannot be resumed.",
            "button": "Cancel the tournament",
        }
    if action == "reveal-all" and tournament.is_holding:
        return {
            "question": f"Reveal all results of {tournament}?",
            "consequence": "Everyone sees all rounds at once, and the champion as soon as there "
            "is one. They cannot be hidden again.",
            "button": "Reveal everything",
        }
    return None


def _what_a_start_does(tournament: Tournament, *, waits: bool) -> str:
    field = gather(tournament)
    ready, unready = len(field.entrants), len(field.unready) + len(field.without_bot)
    sentences = [f"Entry closes, with {ready} entrant{pluralize(ready)} ready to play."]
    if unready:
        sentences.append(f"{unready} more {pluralize(unready, 'has,have')} no working bot so far.")
    if not waits:
        sentences.append("Uploads that are still being checked do not count, and extensions end.")
    sentences.append("Once it has begun, nobody can be added and the set-up cannot be changed.")
    return " ".join(sentences)
