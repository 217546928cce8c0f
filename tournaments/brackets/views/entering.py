"""What a player can do on a tournament's page: accept an invitation, enter and withdraw."""

from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.core.exceptions import PermissionDenied
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_POST

from tournaments.brackets.entry import entries
from tournaments.brackets.models import Tournament
from tournaments.brackets.running import corrections
from tournaments.brackets.views.public import find_tournament
from tournaments.players.authentication import signed_in_player
from tournaments.spaces import rules
from tournaments.submissions.models import Bot
from tournaments.teams import owners
from tournaments.web.confirming import ask_first
from tournaments.web.refusals import telling_refusals


@rules.TAKE_PART.page
def invitation(request: HttpRequest, slug: str, code: str) -> HttpResponse:
    tournament, player = find_tournament(slug), signed_in_player(request)
    entries.require_invitation(tournament, code)
    if request.method == "POST":
        entries.accept_invitation(tournament, player, code)
    elif tournament.awaits_start and entries.needs_invitation(tournament, player):
        return render(request, "brackets/invitation.html", {"tournament": tournament})
    return redirect(tournament)


@rules.TAKE_PART.page
@require_POST
def enter(request: HttpRequest, slug: str) -> HttpResponse:
    tournament, player = find_tournament(slug), signed_in_player(request)
    with telling_refusals(request):
        [bot] = entries.find_bots(
            tournament.game, [request.POST.get("bot", "")], owners.own_name(player)
        )
        entries.enter_one(tournament, player, bot)
        messages.success(request, f"{bot} is entered.")
    return redirect(tournament)


@login_required
def withdraw(request: HttpRequest, slug: str) -> HttpResponse:
    tournament, player = find_tournament(slug), signed_in_player(request)
    with telling_refusals(request):
        name = request.POST.get("bot") or request.GET.get("bot", "")
        [bot] = entries.find_bots(tournament.game, [name], owners.own_name(player))
        if not bot.is_run_by(player):
            raise PermissionDenied("You can withdraw only your own bots.")
        if page := ask_first(
            request,
            question=f"Withdraw {bot}?",
            consequence=_after_withdrawing(tournament, bot),
            button="Withdraw",
            back=tournament.get_absolute_url(),
        ):
            return page
        corrections.withdraw(tournament, player, bot)
        messages.success(request, f"{bot} is withdrawn.")
    return redirect(tournament)


def _after_withdrawing(tournament: Tournament, bot: Bot) -> str:
    if not tournament.awaits_start:
        ranked = " In a league, it ranks below all who stay." * bool(tournament.setup.league_format)
        return f"It forfeits the rest of {tournament}, and cannot come back.{ranked}"
    if entries.why_closed_to(tournament, bot.owner):
        return f"It will not play in {tournament}. Only the organiser can enter it again."
    again = " A new working upload enters you again too."
    return (
        f"It will not play in {tournament}, unless you enter it again before the start or the "
        f"deadline.{again if entries.is_expected(tournament, bot.owner) else ''}"
    )
