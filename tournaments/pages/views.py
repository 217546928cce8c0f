from django.contrib.auth.decorators import login_required
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render

from tournaments.brackets.reports.listing import featured
from tournaments.jobs.models import Host
from tournaments.ladders.own_bots import own_bots
from tournaments.matches.models import Match
from tournaments.pages.showcases import showcases
from tournaments.players.authentication import signed_in_player
from tournaments.web.polling import polled

RECENT_MATCHES = 8


@polled(shared=True)
def home(request: HttpRequest) -> HttpResponse:
    context = {
        "showcases": showcases(),
        "tournaments": featured(request.user),
        "matches": Match.objects.done().for_listing()[:RECENT_MATCHES],
        "hosts_without_sandbox": Host.objects.without_sandbox(),
    }
    return render(request, "pages/home.html", context)


@login_required
def account(request: HttpRequest) -> HttpResponse:
    return render(request, "pages/account.html", {"bots": own_bots(signed_in_player(request))})
