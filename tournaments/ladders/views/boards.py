from django.http import HttpRequest, HttpResponse
from django.shortcuts import render

from tournaments.ladders.drawing import bar_scale
from tournaments.ladders.leaderboard import find_ladder, leaderboard
from tournaments.ladders.models import Ladder, LadderStatus
from tournaments.ladders.paging import paged
from tournaments.spreadsheets import csv_response

PAGE_SIZE = 50


def ladder(request: HttpRequest, slug: str) -> HttpResponse:
    ladder = find_ladder(slug)
    search = request.GET.get("q", "").strip()
    board = paged(request, leaderboard(ladder, search), PAGE_SIZE)
    entries = list(board.page)
    scale = bar_scale([entry.rating for entry in entries]) if entries else None
    context = {
        "ladder": ladder,
        "ladders": Ladder.objects.all(),
        "search": search,
        "board": board,
        "scale": scale,
        "rows": [(entry, scale.bar(entry.rating)) for entry in entries] if scale else [],
    }
    return render(request, "ladders/ladder.html", context)


def first_ladder(request: HttpRequest) -> HttpResponse:
    slugs = Ladder.objects.values_list("slug", flat=True)
    return ladder(request, slugs.exclude(status=LadderStatus.CLOSED).first() or slugs.first() or "")


def spreadsheet(request: HttpRequest, slug: str) -> HttpResponse:
    header = ["rank", "bot", "version", "elo", "low", "high", "close_to_above", "trend"]
    header += ["matches", "games", "fault_rate", "language", "status"]
    rows = (
        [
            entry.rank,
            str(entry.version.bot),
            entry.version.number,
            *(round(elo, 1) for elo in (entry.rating.elo, entry.rating.low, entry.rating.high)),
            entry.close_to_above,
            entry.trend and round(entry.trend, 1),
            entry.rating.matches,
            entry.rating.games,
            entry.rating.fault_rate and round(entry.rating.fault_rate, 4),
            entry.version.language,
            entry.rating.status,
        ]
        for entry in leaderboard(find_ladder(slug))
    )
    return csv_response(f"{slug}.csv", header, rows)
