"""The pages that everyone can see."""

from django.db.models import Q
from django.http import HttpRequest, HttpResponse, HttpResponseBase
from django.shortcuts import get_object_or_404, render

from tournaments.brackets.entry.own_entries import own_entries
from tournaments.brackets.models import Status, Tournament
from tournaments.brackets.models.tournament import NOT_STARTED
from tournaments.brackets.reports import exports, listing
from tournaments.brackets.reports.board import Board
from tournaments.brackets.reports.cross_tables import cross_tables
from tournaments.brackets.reports.drawing import draw
from tournaments.brackets.reports.marks import marks_on
from tournaments.brackets.reports.projector import screen_for
from tournaments.brackets.running.controls import hold_ups
from tournaments.players.models import Player
from tournaments.web.polling import NOTHING_NEW, polled

MOST_ROWS = 128  # of the standings below a bracket, unless the reader asks for more
POLL_SECONDS_AT_THE_END = 10  # a correction can still change the champion


def find_tournament(slug: str) -> Tournament:
    return get_object_or_404(Tournament, slug=slug)


def board_for(request: HttpRequest, slug: str) -> Board:
    return Board(find_tournament(slug), request.user, held=request.GET.get("held") == "true")


@polled(shared=True)
def tournaments(request: HttpRequest) -> HttpResponse:
    context = {"current": listing.current(request.user), "past": listing.past()}
    return render(request, "brackets/list.html", context)


def tournament(request: HttpRequest, slug: str) -> HttpResponse:
    if "Seen" in request.headers and _is_unchanged(request, board_for(request, slug)):
        return HttpResponse(status=NOTHING_NEW)
    return _tournament_page(request, slug=slug)


def _has_no_part(player: Player, slug: str) -> bool:
    concerned = Q(status__in=NOT_STARTED) | Q(entrants__bot__owner=player)
    return not Tournament.objects.filter(concerned, slug=slug).exists()


@polled(shared=_has_no_part)
def _tournament_page(request: HttpRequest, slug: str) -> HttpResponse:
    board = board_for(request, slug)
    stamp = board.stamp  # before the rest, so that a result which comes in meanwhile moves it
    asked = request.GET.get("round")
    round = next((number for number in board.rounds if str(number) == asked), board.round)
    cross = cross_tables(board)
    whole = request.GET.get("whole") == "true"
    context = {
        "board": board,
        "tournament": board.tournament,
        "stamp": stamp,
        "marks": marks_on(board),
        "bracket": draw(board, whole=whole),
        "most_rows": len(board.entrants) if whole else MOST_ROWS,
        "groups": [(name, rows, cross.get(name)) for name, rows in board.groups.items()],
        "round": round,
        "round_name": board.round_name(round),
        "fixtures": board.rounds.get(round),
        "poll_seconds": _poll_seconds(board),
        "is_stuck": request.user.is_staff and hold_ups(board.tournament),
    }
    if isinstance(request.user, Player):
        context |= own_entries(board, request.user)
    return render(request, "brackets/tournament.html", context)


def _poll_seconds(board: Board) -> int:
    """How often the page polls.

    Less often in a large tournament, with more readers and a slower page.
    """
    if board.status in (Status.FINISHED, Status.CANCELLED):
        return POLL_SECONDS_AT_THE_END
    return min(30, 2 + len(board.entrants) // 10 + 3 * board.tournament.awaits_start)


def projector(request: HttpRequest, slug: str) -> HttpResponse:
    board = Board(find_tournament(slug), request.user)
    if _is_unchanged(request, board):
        return HttpResponse(status=NOTHING_NEW)
    context = {
        "board": board,
        "tournament": board.tournament,
        "screen": screen_for(board),
        "round_name": board.round_name(board.round),
    }
    return render(request, "brackets/projector.html", context)


def _is_unchanged(request: HttpRequest, board: Board) -> bool:
    """Whether the poller already has the present page.

    The stamp is taken first, so a result that comes in meanwhile shows at the next poll.
    """
    return bool(board.stamp) and request.headers.get("Seen") == board.stamp


def sheet(request: HttpRequest, slug: str, name: str, extension: str) -> HttpResponse:
    return exports.sheet(board_for(request, slug), name, extension)


def sources(request: HttpRequest, slug: str) -> HttpResponseBase:
    return exports.sources(board_for(request, slug))


def history(request: HttpRequest, slug: str) -> HttpResponseBase:
    return exports.history(board_for(request, slug))
