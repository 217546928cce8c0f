from django.http import HttpRequest, HttpResponse
from django.shortcuts import render

from tournaments.ladders.leaderboard import find_ladder, leaderboard
from tournaments.ladders.models import Ladder


def ladder(request: HttpRequest, slug: str) -> HttpResponse:
    ladder = find_ladder(slug)
    context = {"ladder": ladder, "ladders": Ladder.objects.all(), "entries": leaderboard(ladder)}
    return render(request, "ladders/ladder.html", context)


def first_ladder(request: HttpRequest) -> HttpResponse:
    return ladder(request, Ladder.objects.values_list("slug", flat=True).first() or "")
