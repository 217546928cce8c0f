"""A person's mark with its evidence, and the organiser's forms that change it."""

from collections.abc import Callable

from django.contrib import messages
from django.core.exceptions import ValidationError
from django.forms import Form
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.utils import timezone
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_POST

from tournaments.brackets.entry.entry_forms import ExtensionForm
from tournaments.brackets.entry.own_entries import own_entries
from tournaments.brackets.marking import changes
from tournaments.brackets.marking.evidence import uploads_of
from tournaments.brackets.marking.forms import OverrideForm, WhoseForm
from tournaments.brackets.marking.marks import Mark, Result, mark_of, marks_of
from tournaments.brackets.marking.people import has_changed_team, participant_for
from tournaments.brackets.marking.progress import Progress
from tournaments.brackets.marking.scheme import Scheme
from tournaments.brackets.models import Absence, Participant, Tournament
from tournaments.brackets.reports.report import TournamentReport
from tournaments.players.authentication import signed_in_player
from tournaments.players.models import Player
from tournaments.players.names import HOUSE
from tournaments.spaces import rules
from tournaments.web.confirming import ask_first
from tournaments.web.refusals import telling_refusals


def find_marking(slug: str) -> Tournament:
    tournament = get_object_or_404(Tournament, slug=slug)
    if not tournament.has_bands:
        raise Http404(f"{tournament} has no bands, so it gives no marks.")
    return tournament


def tournament_page(request: HttpRequest, report: TournamentReport) -> HttpResponse:
    """The page of a gauntlet with bands, which shows nobody's result."""
    tournament = report.tournament
    context: dict[str, object] = {"report": report, "tournament": tournament}
    context["scheme"] = scheme = Scheme(tournament)
    if isinstance(player := request.user, Player):
        if tournament.awaits_start:
            context |= own_entries(report, player)
        elif row := participant_for(tournament, player):
            context |= _own_uploads(scheme, row)
    return render(request, "brackets/marking/tournament.html", context)


def _own_uploads(scheme: Scheme, row: Participant) -> dict[str, object]:
    cutoffs, deadline = scheme.cutoffs(row.owner_id), scheme.deadline(row.owner_id)
    attempts = scheme.tournament.attempts.standing().filter(owner=row.owner_id)
    is_open = row.absence != Absence.NOT_ENTERED and cutoffs and timezone.now() < cutoffs[-1]
    return {
        "has_mark": True,
        "own_attempts": {one.uploaded_at: one for one in attempts}.values(),
        "own_deadline": deadline,
        "own_cutoff": is_open and cutoffs[-1],
        "has_changed_team": has_changed_team(row),
        "is_in_time": is_open and deadline and timezone.now() < deadline,
    }


def for_manage_page(tournament: Tournament) -> dict[str, object]:
    scheme = Scheme(tournament)
    of_house = tournament.attempts.standing().filter(owner__username=HOUSE)
    trials = [Result(attempt, scheme) for attempt in of_house]
    return {"scheme": scheme, "progress": Progress(scheme), "trials": trials}


@never_cache
@rules.TAKE_PART.page
def own_mark(request: HttpRequest, slug: str) -> HttpResponse:
    tournament = find_marking(slug)
    mark = mark_of(tournament, signed_in_player(request)) if tournament.released_at else None
    return render(request, "brackets/marking/own.html", _explained(request, tournament, mark))


@never_cache
@rules.SEE_MARKS.page
def person(request: HttpRequest, slug: str, player_id: int) -> HttpResponse:
    tournament = find_marking(slug)
    mark = _find_mark(tournament, player_id)
    context = _explained(request, tournament, mark) | {
        "override_form": OverrideForm(initial=vars(mark.override) if mark.override else {}),
        "extension_form": ExtensionForm(),
    }
    return render(request, "brackets/marking/person.html", context)


def _find_mark(tournament: Tournament, player_id: int) -> Mark:
    if mark := mark_of(tournament, Player(pk=player_id)):
        return mark
    raise Http404(f"That person has no mark in {tournament}.")


def _explained(
    request: HttpRequest, tournament: Tournament, mark: Mark | None
) -> dict[str, object]:
    if mark is None:
        return {"tournament": tournament}
    return {
        "tournament": tournament,
        "mark": mark,
        "scheme": mark.scheme,
        "deadline": mark.scheme.deadline(mark.participant.owner_id),
        "may_download": all(bot.shows_games_to(request.user) for bot in mark.scheme.rivals),
        "uploads": uploads_of(mark, request.user),
    }


def _change(
    request: HttpRequest,
    slug: str,
    player_id: int,
    change: Callable[..., None],
    form_class: type[Form],
    done: str,
) -> HttpResponse:
    """Make a change for the page's person, or with `whole_team` for their team."""
    tournament = find_marking(slug)
    row, form = _find_mark(tournament, player_id).participant, form_class(request.POST)
    del form.fields["player"]
    with telling_refusals(request), timezone.override(tournament.zone):
        if not form.is_valid():
            raise ValidationError([f"{form[n].label}: {e[0]}" for n, e in form.errors.items()])
        whose = row.team if row.team and "whole_team" in request.POST else row.player
        change(tournament, signed_in_player(request), whose, **form.cleaned_data)
        messages.success(request, done)
    return redirect("mark", slug, player_id)


@rules.CORRECT.page
@require_POST
def override(request: HttpRequest, slug: str, player_id: int) -> HttpResponse:
    return _change(request, slug, player_id, changes.override, OverrideForm, "The mark is set.")


@rules.CORRECT.page
@require_POST
def undo_override(request: HttpRequest, slug: str, player_id: int) -> HttpResponse:
    done = "The override is undone."
    return _change(request, slug, player_id, changes.undo_override, WhoseForm, done)


@rules.CORRECT.page
@require_POST
def mark_again(request: HttpRequest, slug: str, player_id: int) -> HttpResponse:
    return _change(request, slug, player_id, changes.mark_again, WhoseForm, "Marking has begun.")


@rules.GIVE_TIME.page
@require_POST
def give_time(request: HttpRequest, slug: str, player_id: int) -> HttpResponse:
    done = "The new deadline is set."
    return _change(request, slug, player_id, changes.give_time, ExtensionForm, done)


@rules.SET_UP.page
@require_POST
def release(request: HttpRequest, slug: str) -> HttpResponse:
    tournament, back = find_marking(slug), reverse("manage-tournament", args=[slug])
    if tournament.started_at and not tournament.released_at:
        question, consequence = f"Release the marks of {tournament}?", _after_release(tournament)
        if page := ask_first(
            request, question=question, consequence=consequence, button="Release", back=back
        ):
            return page
    with telling_refusals(request):
        changes.release(tournament, signed_in_player(request))
        messages.success(request, "The marks are released.")
    return redirect(back)


def _after_release(tournament: Tournament) -> str:
    sentences = ["Each pupil gets a notice, and sees their own mark. That cannot be undone."]
    if waiting := sum(not mark.is_final for mark in marks_of(tournament)):
        sentences.append(f"Marks that are not final yet: {waiting:,}. Their pages will say so.")
    sentences.append("You can still override a mark, give more time, and mark someone again.")
    return " ".join(sentences)
