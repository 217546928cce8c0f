from django.http import HttpRequest, HttpResponse
from django.shortcuts import render

from tournaments.games.known import known_games
from tournaments.ladders.drawing import bar_scale
from tournaments.ladders.leaderboard import find_ladder, leaderboard
from tournaments.ladders.models import Ladder
from tournaments.ladders.outlook import Outlook
from tournaments.ladders.paging import paged
from tournaments.ladders.sheet import leaderboard_sheet
from tournaments.spaces.polling import polled
from tournaments.web.spreadsheets import csv_response

PAGE_SIZE = 50


@polled(shared=True)
def ladder(request: HttpRequest, slug: str) -> HttpResponse:
    ladder = find_ladder(slug)
    search = request.GET.get("q", "").strip()
    board = paged(request, leaderboard(ladder, search), PAGE_SIZE)
    entries = list(board.page)
    scale = bar_scale([entry.rating for entry in entries]) if entries else None
    context = {
        "ladder": ladder,
        **_tabs(ladder),
        "seconds_left": Outlook().final_seconds(ladder),
        "search": search,
        "board": board,
        "scale": scale,
        "rows": [(entry, scale.bar(entry.rating)) for entry in entries] if scale else [],
    }
    return render(request, "ladders/ladder.html", context)


def first_ladder(request: HttpRequest) -> HttpResponse:
    known, ladders = known_games(), Ladder.objects.all()
    first = min(ladders, key=lambda each: each.listing_order(known), default=None)
    return ladder(request, slug=first.slug if first else "")


def _tabs(shown: Ladder) -> dict[str, object]:
    """The ladders of its game, and the main ladder of each game that is open."""
    known, ladders = known_games(), list(Ladder.objects.all())
    main: dict[str, Ladder] = {}
    for each in sorted(ladders, key=lambda each: each.listing_order(known)):
        main.setdefault(each.game, each)
    listed = [game for game in known.values() if game.is_open or game.slug == shown.game]
    return {
        "game": known.get(shown.game),
        "games": [(game, main[game.slug]) for game in listed if game.slug in main],
        "ladders": [each for each in ladders if each.game == shown.game],
    }


def spreadsheet(request: HttpRequest, slug: str) -> HttpResponse:
    entries = leaderboard(find_ladder(slug), request.GET.get("q", ""))
    return csv_response(f"{slug}.csv", *leaderboard_sheet(entries))
