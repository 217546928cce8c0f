from django.http import HttpRequest, HttpResponse
from django.shortcuts import render

from tournaments.ladders.leaderboard import find_ladder, leaderboard
from tournaments.ladders.models import Ladder, Rating
from tournaments.matches.models import Match
from tournaments.submissions.lookups import find_bot

RECENT_MATCHES = 8


def ladder(request: HttpRequest, slug: str) -> HttpResponse:
    ladder = find_ladder(slug)
    context = {"ladder": ladder, "ladders": Ladder.objects.all(), "entries": leaderboard(ladder)}
    return render(request, "ladders/ladder.html", context)


def first_ladder(request: HttpRequest) -> HttpResponse:
    return ladder(request, Ladder.objects.values_list("slug", flat=True).first() or "")


def bot(request: HttpRequest, game: str, owner: str, name: str) -> HttpResponse:
    bot = find_bot(game, owner, name)
    ratings = Rating.objects.active().filter(version__bot=bot).select_related("ladder")
    context = {
        "bot": bot,
        "is_open": bot.is_open_to(request.user),
        "ratings": ratings.order_by("ladder__table_size"),
        "versions": bot.versions.defer("log", "reason").order_by("-number"),
        "matches": Match.objects.of_bot(bot).done().for_listing()[:RECENT_MATCHES],
    }
    return render(request, "ladders/bot.html", context)
