from django.http import HttpRequest, HttpResponse
from django.shortcuts import render

from tournaments.matches.models import Match
from tournaments.matches.reading import download_records, find_match, logs_open_to
from tournaments.submissions.lookups import find_bot

PAGE_SIZE = 50


def match_list(request: HttpRequest, **bot_address: str) -> HttpResponse:
    """Paged by id, since counting pages would read every match."""
    bot = find_bot(**bot_address) if bot_address else None
    matches = (Match.objects.of_bot(bot) if bot else Match.objects.all()).done().for_listing()
    before = request.GET.get("before", "")
    if before.isdecimal():
        matches = matches.filter(pk__lt=int(before))
    page = list(matches[: PAGE_SIZE + 1])
    older = page[PAGE_SIZE - 1].pk if len(page) > PAGE_SIZE else None
    context = {"bot": bot, "matches": page[:PAGE_SIZE], "older": older}
    return render(request, "matches/list.html", context)


def match(request: HttpRequest, match_id: int) -> HttpResponse:
    match = find_match(match_id, request.user)
    context = {
        "match": match,
        "changes": match.rating_changes.select_related("rating"),
        "logs": logs_open_to(request.user, match),
    }
    return render(request, "matches/match.html", context)


def records(request: HttpRequest, match_id: int) -> HttpResponse:
    return download_records(find_match(match_id, request.user))
