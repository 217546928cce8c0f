"""The organiser's pages."""

from django.conf import settings
from django.contrib import messages
from django.core.exceptions import ValidationError
from django.forms import BaseForm
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.utils import timezone
from django.views.decorators.http import require_POST

from arena_game import GAMES
from engine.programs import house_bots
from tournaments.brackets.entry import entries
from tournaments.brackets.entry.additions import find_class
from tournaments.brackets.entry.entry_forms import EntrantsForm, ExtensionForm
from tournaments.brackets.entry.lineup import extensions_running
from tournaments.brackets.marking.changes import give_time
from tournaments.brackets.marking.views import for_manage_page
from tournaments.brackets.models import Entry, Status, Tournament
from tournaments.brackets.reports import kept_names
from tournaments.brackets.reports.drawing import draw
from tournaments.brackets.reports.marks import Marks
from tournaments.brackets.reports.report import TournamentReport
from tournaments.brackets.running.controls import blocking_jobs
from tournaments.brackets.running.corrections import (
    LONGEST_REASON,
    Correction,
    Departure,
    PlayAgain,
)
from tournaments.brackets.running.starting import check_lineup
from tournaments.brackets.setup import setting_up
from tournaments.brackets.setup.forms import SetupForm
from tournaments.brackets.views import questions
from tournaments.brackets.views.public import find_tournament
from tournaments.jobs.models import Host
from tournaments.members.models import RosterEntry
from tournaments.players.authentication import signed_in_player
from tournaments.spaces import rules
from tournaments.web.confirming import ask_first
from tournaments.web.refusals import telling_refusals

LOG_LINES = 200


@rules.SET_UP.page
def new(request: HttpRequest) -> HttpResponse:
    data = request.POST if request.method == "POST" else None
    form = SetupForm(data)
    entrants = EntrantsForm(data, prefix="enter", initial={"class_list": request.GET.get("class")})
    if form.is_valid() and entrants.is_valid():
        try:
            tournament = setting_up.create(form, signed_in_player(request), entrants.additions)
            return redirect("manage-tournament", tournament.slug)
        except setting_up.AlreadyCreatedError as error:
            form.add_error(None, error)
        except ValidationError as error:
            entrants.add_error("bots", error)
    return _setup_page(request, form, entrants=entrants)


@rules.SET_UP.page
def edit(request: HttpRequest, slug: str) -> HttpResponse:
    tournament = find_tournament(slug)
    data = request.POST if request.method == "POST" else None
    form = SetupForm(data, instance=find_tournament(slug))
    if form.is_valid():
        calls_off = setting_up.calls_off_the_start(tournament, form)
        if calls_off and (page := _ask(request, tournament, questions.NEW_TIMES)):
            return page
        with telling_refusals(request):
            setting_up.change(tournament, form, signed_in_player(request))
            waits = " The start is still waiting." if tournament.status == Status.STARTING else ""
            messages.success(request, f"The set-up is saved.{waits}")
        return redirect("manage-tournament", slug)
    with timezone.override(tournament.zone):
        return _setup_page(request, form, tournament=tournament)


def _setup_page(request: HttpRequest, form: SetupForm, **context: object) -> HttpResponse:
    context |= {"form": form, "house_bots": {game: house_bots(game) for game in GAMES}}
    return render(request, "brackets/setup.html", context)


@rules.SEE_MARKS.page
def manage(request: HttpRequest, slug: str) -> HttpResponse:
    """The Manage page.

    It shows no result, as it may be on the projector while results are held back.
    """
    tournament = find_tournament(slug)
    report = TournamentReport(tournament, request.user)
    link = tournament.get_absolute_url()
    if tournament.entry == Entry.INVITATION:
        link = reverse("tournament-invitation", args=[slug, tournament.invitation])
    context = {
        "tournament": tournament,
        "report": report,
        "marks": Marks(report),
        "classes": tournament.entered_classes.select_related("class_list"),
        "entry_link": request.build_absolute_uri(settings.PUBLIC_URL + link),
        "blocking_jobs": blocking_jobs(tournament),
        "hosts_without_sandbox": Host.objects.without_sandbox(),
        "log": tournament.log.select_related("actor")[:LOG_LINES],
    }
    if tournament.has_bands:
        context |= for_manage_page(tournament)
    if tournament.awaits_start:
        context |= _before_the_start(report)
    return render(request, "brackets/manage.html", context)


def _before_the_start(report: TournamentReport) -> dict[str, object]:
    context: dict[str, object] = {
        "entrants_form": EntrantsForm(prefix="enter"),
        "extension_form": ExtensionForm(),
        "extensions": extensions_running(report.tournament),
    }
    try:
        ahead = check_lineup(report.tournament, report.lineup)
    except ValidationError as error:
        return context | {"obstacle": " ".join(error.messages)}
    return context | {"forecast": ahead, "bracket": draw(report)}


@rules.SET_UP.page
def delete(request: HttpRequest, slug: str) -> HttpResponse:
    tournament = find_tournament(slug)
    if request.method != "POST":
        return render(request, "brackets/delete.html", {"tournament": tournament})
    with telling_refusals(request):
        setting_up.delete(tournament)
        messages.success(request, f"{tournament} is deleted.")
    return redirect("tournaments")


@rules.SET_UP.page
@require_POST
def add_entrants(request: HttpRequest, slug: str) -> HttpResponse:
    form = EntrantsForm(request.POST, prefix="enter")
    with telling_refusals(request):
        _require_valid(form)
        form.additions.enter(find_tournament(slug), signed_in_player(request))
    return redirect("manage-tournament", slug)


@rules.SET_UP.page
@require_POST
def change_entrants(request: HttpRequest, slug: str) -> HttpResponse:
    """Take an entrant out, or set the seeds. The table of entrants is one form for both."""
    tournament, organiser = find_tournament(slug), signed_in_player(request)
    with telling_refusals(request):
        if name := request.POST.get("remove"):
            [bot] = entries.find_bots(tournament.game, [name])
            if page := _ask(request, tournament, questions.before_removing(tournament, bot)):
                return page
            entries.take_out(tournament, organiser, bot)
        else:
            wanted = {
                int(bot): int(seed)
                for bot, seed in request.POST.dict().items()
                if bot.isdecimal() and str(seed).isdecimal() and len(bot + str(seed)) < 20
            }
            entries.seed_by_hand(tournament, organiser, wanted)
    return redirect("manage-tournament", slug)


@rules.SET_UP.page
@require_POST
def remove_class(request: HttpRequest, slug: str) -> HttpResponse:
    tournament = find_tournament(slug)
    with telling_refusals(request):
        class_list = find_class(request.POST.get("class", "").replace("\0", ""))
        if page := _ask(request, tournament, questions.before_removing_class(class_list)):
            return page
        entries.remove_class(tournament, signed_in_player(request), class_list)
    return redirect("manage-tournament", slug)


@rules.SET_UP.page
@require_POST
def erase_kept_names(request: HttpRequest, slug: str) -> HttpResponse:
    tournament = find_tournament(slug)
    if page := _ask(request, tournament, questions.ERASE_NAMES):
        return page
    kept_names.erase_names(tournament, signed_in_player(request))
    messages.success(request, "The names of deleted accounts are erased.")
    return redirect("manage-tournament", slug)


@rules.GIVE_TIME.page
@require_POST
def extend(request: HttpRequest, slug: str) -> HttpResponse:
    tournament, form = find_tournament(slug), ExtensionForm(request.POST)
    with telling_refusals(request), timezone.override(tournament.zone):
        _require_valid(form)
        give_time(tournament, signed_in_player(request), **form.cleaned_data)
        player = form.cleaned_data["player"]
        name = player if player.is_team else RosterEntry.of(player)
        messages.success(request, f"{name} has more time.")
    return redirect("manage-tournament", slug)


@rules.CORRECT.page
def replay(request: HttpRequest, slug: str, match_id: int) -> HttpResponse:
    return _correct(request, PlayAgain(find_tournament(slug), match_id))


@rules.CORRECT.page
def remove(request: HttpRequest, slug: str, bot_id: int, disqualified: bool) -> HttpResponse:
    tournament = find_tournament(slug)
    entrant = get_object_or_404(tournament.entrants, bot=bot_id)
    return _correct(request, Departure(tournament, entrant.bot, disqualified=disqualified))


def _ask(
    request: HttpRequest, tournament: Tournament, question: questions.Question
) -> HttpResponse | None:
    back = reverse("manage-tournament", args=[tournament.slug])
    return ask_first(request, back=back, **question)


def _require_valid(form: BaseForm) -> None:
    if not form.is_valid():
        raise ValidationError(form.errors.as_data())


def _correct(request: HttpRequest, correction: Correction) -> HttpResponse:
    with telling_refusals(request):
        if request.method != "POST":
            context = {"correction": correction, "effects": correction.effects()}
            context |= {"tournament": correction.tournament, "longest_reason": LONGEST_REASON}
            return render(request, "brackets/correction.html", context)
        correction.apply(signed_in_player(request), request.POST.get("reason", ""))
        messages.success(request, "The correction is made, and noted in the log.")
    return redirect("manage-tournament", correction.tournament.slug)
