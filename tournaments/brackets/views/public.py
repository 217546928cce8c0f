"""The pages that everyone can see."""

from django.db.models import Q
from django.http import Http404, HttpRequest, HttpResponse, HttpResponseBase
from django.shortcuts import get_object_or_404, render

from tournaments.brackets.entry.own_entries import own_entries
from tournaments.brackets.marking import views as marking
from tournaments.brackets.models import Status, Tournament
from tournaments.brackets.models.tournament import NOT_STARTED
from tournaments.brackets.reports import exports, listing
from tournaments.brackets.reports.cross_tables import cross_tables
from tournaments.brackets.reports.drawing import draw
from tournaments.brackets.reports.marks import marks_on
from tournaments.brackets.reports.projector import screen_for
from tournaments.brackets.reports.report import TournamentReport
from tournaments.brackets.running.controls import blocking_jobs
from tournaments.players.models import Player
from tournaments.players.sight import current_sight, seeing
from tournaments.spaces import rules
from tournaments.spaces.polling import NOTHING_NEW, polled
from tournaments.teams import owners

MOST_ROWS = 128  # of the standings below a bracket, unless the reader asks for more
POLL_SECONDS_AT_THE_END = 10  # a correction can still change the champion


def find_tournament(slug: str) -> Tournament:
    return get_object_or_404(Tournament, slug=slug)


def report_for(request: HttpRequest, slug: str) -> TournamentReport:
    return TournamentReport(
        find_tournament(slug), request.user, held=request.GET.get("held") == "true"
    )


@polled(shared=True)
def tournaments(request: HttpRequest) -> HttpResponse:
    context = {"current": listing.current(request.user), "past": listing.past()}
    return render(request, "brackets/list.html", context)


def tournament(request: HttpRequest, slug: str) -> HttpResponse:
    if "Seen" in request.headers and _is_unchanged(request, report_for(request, slug)):
        return HttpResponse(status=NOTHING_NEW)
    return _tournament_page(request, slug=slug)


def _has_no_part(player: Player, slug: str) -> bool:
    concerned = Q(status__in=NOT_STARTED) | Q(entrants__bot__owner__in=owners.own_ids(player))
    return not Tournament.objects.filter(concerned | Q(has_bands=True), slug=slug).exists()


@polled(shared=_has_no_part)
def _tournament_page(request: HttpRequest, slug: str) -> HttpResponse:
    report = report_for(request, slug)
    if report.tournament.has_bands:
        return marking.tournament_page(request, report)
    stamp = report.stamp  # before the rest, so that a result which comes in meanwhile moves it
    asked = request.GET.get("round")
    round = next((number for number in report.rounds if str(number) == asked), report.round)
    cross = cross_tables(report)
    whole = request.GET.get("whole") == "true"
    context = {
        "report": report,
        "tournament": report.tournament,
        "stamp": stamp,
        "marks": marks_on(report),
        "bracket": draw(report, whole=whole),
        "most_rows": len(report.entrants) if whole else MOST_ROWS,
        "groups": [(name, rows, cross.get(name)) for name, rows in report.groups.items()],
        "round": round,
        "round_name": report.round_name(round),
        "fixtures": report.rounds.get(round),
        "poll_seconds": _poll_seconds(report),
        "is_stuck": rules.SET_UP.allows(request.user) and blocking_jobs(report.tournament),
    }
    if isinstance(request.user, Player):
        context |= own_entries(report, request.user)
    return render(request, "brackets/tournament.html", context)


def _poll_seconds(report: TournamentReport) -> int:
    """How often the page polls.

    Less often in a large tournament, with more readers and a slower page.
    """
    if report.status in (Status.FINISHED, Status.CANCELLED):
        return POLL_SECONDS_AT_THE_END
    return min(30, 2 + len(report.entrants) // 10 + 3 * report.tournament.awaits_start)


def projector(request: HttpRequest, slug: str) -> HttpResponse:
    """A whole room reads it, so it has any aliases even when an organiser opens it."""
    sight = current_sight()
    with seeing(sight if sight.hides_results else sight.of_the_public()):
        return _projector(request, slug)


def _projector(request: HttpRequest, slug: str) -> HttpResponse:
    report = TournamentReport(find_tournament(slug), request.user)
    if report.tournament.has_bands:
        raise Http404("Marks are private, so a gauntlet with bands has no projector view.")
    if _is_unchanged(request, report):
        return HttpResponse(status=NOTHING_NEW)
    context = {
        "report": report,
        "tournament": report.tournament,
        "screen": screen_for(report),
        "round_name": report.round_name(report.round),
    }
    return render(request, "brackets/projector.html", context)


def _is_unchanged(request: HttpRequest, report: TournamentReport) -> bool:
    """Whether the poller already has the present page.

    The stamp is taken first, so a result that comes in meanwhile shows at the next poll.
    """
    return bool(report.stamp) and request.headers.get("Seen") == report.stamp


def sheet(request: HttpRequest, slug: str, name: str, extension: str) -> HttpResponse:
    return exports.sheet(report_for(request, slug), name, extension)


def sources(request: HttpRequest, slug: str) -> HttpResponseBase:
    return exports.sources(report_for(request, slug))


def history(request: HttpRequest, slug: str) -> HttpResponseBase:
    return exports.history(report_for(request, slug))
