from django.contrib.auth.decorators import login_required
from django.db.models import Exists, OuterRef, Prefetch
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.views.decorators.cache import never_cache

from tournaments.brackets.listing import featured
from tournaments.jobs.models import Host
from tournaments.ladders.models import Rating
from tournaments.matches.models import Match
from tournaments.pages.showcases import showcases
from tournaments.players.authentication import signed_in_player
from tournaments.polling import polled
from tournaments.serving.health import database_problem, redis_problem
from tournaments.submissions.models import Version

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
    versions = Version.objects.defer("log", "reason").order_by("-number")
    paused = Rating.objects.active().filter(version__bot=OuterRef("pk")).exclude(paused_by=None)
    bots = signed_in_player(request).bots.annotate(is_paused=Exists(paused))
    bots = bots.order_by("game", "name")
    newest = Prefetch("versions", versions[:1], to_attr="newest")
    return render(request, "pages/account.html", {"bots": bots.prefetch_related(newest)})


@never_cache
def health(request: HttpRequest) -> HttpResponse:
    """It names the service that is down, but not its address."""
    problems = {"database": database_problem(), "redis": redis_problem()}
    down = [f"{name} down" for name, problem in problems.items() if problem]
    return HttpResponse(", ".join(down) or "ok", "text/plain", status=503 if down else 200)
