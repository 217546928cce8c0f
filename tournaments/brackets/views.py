"""The pages that everyone can see, and what a player can do on them."""

from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.db.models import Q
from django.http import HttpRequest, HttpResponse, HttpResponseBase
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_POST

from tournaments.brackets import entries, exports, listing
from tournaments.brackets.board import Board
from tournaments.brackets.controls import hold_ups
from tournaments.brackets.corrections import withdraw as withdraw_bot
from tournaments.brackets.cross_tables import cross_tables
from tournaments.brackets.drawing import draw
from tournaments.brackets.models import Tournament
from tournaments.brackets.models.tournament import NOT_STARTED
from tournaments.brackets.projector import screen_for
from tournaments.players.authentication import signed_in_player
from tournaments.players.models import Player
from tournaments.polling import NOTHING_NEW, polled
from tournaments.refusals import telling_refusals
from tournaments.submissions.models import Submission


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
    context = {
        "board": board,
        "tournament": board.tournament,
        "stamp": stamp,
        "bracket": draw(board),
        "groups": [(name, rows, cross.get(name)) for name, rows in board.groups.items()],
        "round": round,
        "round_name": board.round_name(round),
        "fixtures": board.rounds.get(round),
        "poll_seconds": _poll_seconds(board),
        "is_stuck": request.user.is_staff and hold_ups(board.tournament),
    }
    if isinstance(request.user, Player):
        context |= _own_part(board, request.user)
    return render(request, "brackets/tournament.html", context)


def _poll_seconds(board: Board) -> int:
    """A larger tournament has both more readers and a dearer page."""
    return min(30, 2 + len(board.entrants) // 10 + 3 * board.tournament.awaits_start)


def _own_part(board: Board, player: Player) -> dict[str, object]:
    tournament = board.tournament
    own = [e for e in board.entrants if e.bot.owner_id == player.pk and not e.has_left]
    if not tournament.awaits_start:
        return {"own": own}
    own += [entrant for entrant in board.field.unready if entrant.bot.owner_id == player.pk]
    bots = player.bots.filter(game=tournament.game).order_by("name")
    deadline = entries.deadline_of(tournament, player)
    uploads = Submission.objects.filter(version__bot__in=bots)
    return {
        "own": own,
        "own_deadline": deadline,
        "own_checks": [c for c in board.field.checks if c.version.bot.owner_id == player.pk],
        "was_late": deadline and uploads.filter(created_at__gt=deadline).exists(),
        "is_expected": player in board.field.without_bot,
        "why_closed": entries.why_closed_to(tournament, player),
        "other_bots": bots.exclude(pk__in=[entrant.bot_id for entrant in own]),
        "has_room": sum(bool(entrant.pk) for entrant in own) < tournament.entries_per_player,
    }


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
    """The stamp is taken first, so a result that comes in meanwhile shows at the next poll."""
    return bool(board.stamp) and request.headers.get("Seen") == board.stamp


@login_required
def invitation(request: HttpRequest, slug: str, code: str) -> HttpResponse:
    tournament, player = find_tournament(slug), signed_in_player(request)
    entries.require_invitation(tournament, code)
    if request.method == "POST":
        entries.accept_invitation(tournament, player, code)
    elif tournament.awaits_start and entries.needs_invitation(tournament, player):
        return render(request, "brackets/invitation.html", {"tournament": tournament})
    return redirect(tournament)


@login_required
@require_POST
def enter(request: HttpRequest, slug: str) -> HttpResponse:
    tournament = find_tournament(slug)
    with telling_refusals(request):
        [bot] = entries.find_bots(tournament.game, [request.POST.get("bot", "")])
        entries.enter_own(tournament, signed_in_player(request), bot)
        messages.success(request, f"{bot} is entered.")
    return redirect(tournament)


@login_required
def withdraw(request: HttpRequest, slug: str) -> HttpResponse:
    """Once entry has closed there is no way back, so the page for that asks first."""
    tournament = find_tournament(slug)
    with telling_refusals(request):
        name = request.POST.get("bot") or request.GET.get("bot", "")
        [bot] = entries.find_bots(tournament.game, [name])
        if request.method != "POST":
            return render(request, "brackets/withdraw.html", {"tournament": tournament, "bot": bot})
        withdraw_bot(tournament, signed_in_player(request), bot)
        messages.success(request, f"{bot} is withdrawn.")
    return redirect(tournament)


def sheet(request: HttpRequest, slug: str, name: str, extension: str) -> HttpResponse:
    return exports.sheet(board_for(request, slug), name, extension)


def sources(request: HttpRequest, slug: str) -> HttpResponseBase:
    return exports.sources(board_for(request, slug))


def history(request: HttpRequest, slug: str) -> HttpResponseBase:
    return exports.history(board_for(request, slug))
