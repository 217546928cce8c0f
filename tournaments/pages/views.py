from django.contrib.auth.decorators import login_required
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render

from tournaments.brackets.models.tournament import IN_PLAY
from tournaments.brackets.reports.listing import featured
from tournaments.games.known import known_games
from tournaments.jobs.models import Host
from tournaments.ladders.own_bots import own_bots
from tournaments.matches.models import Match
from tournaments.pages.board import board_for
from tournaments.pages.showcases import showcases
from tournaments.players.authentication import signed_in_player
from tournaments.spaces.polling import polled

RECENT_MATCHES = 8


@polled(shared=True)
def home(request: HttpRequest) -> HttpResponse:
    known = known_games()
    closed = {slug for slug, game in known.items() if not game.is_open}
    leading, others = showcases(known)
    recent = Match.objects.done().for_listing()[:RECENT_MATCHES]
    context = {
        # A poll may be shared, and replaces only what is below this.
        "board": None if "HX-Request" in request.headers else board_for(request.user),
        "showcases": leading,
        "more_games": others,
        "tournaments": [
            each
            for each in featured(request.user)
            if each.tournament.game not in closed or each.tournament.public_status in IN_PLAY
        ],
        # Not left out by the query, which would then read all of a retired game's matches.
        "matches": [match for match in recent if match.game not in closed],
        "hosts_without_sandbox": Host.objects.without_sandbox(),
    }
    return render(request, "pages/home.html", context)


@login_required
def account(request: HttpRequest) -> HttpResponse:
    return render(request, "pages/account.html", {"bots": own_bots(signed_in_player(request))})
