from collections.abc import Callable
from functools import wraps
from typing import Any

import msgspec
from django.core.paginator import Paginator
from django.http import Http404, HttpRequest, HttpResponse, HttpResponseBase
from django.shortcuts import render
from django.views.decorators.gzip import gzip_page

from arena_game import GAMES, Game
from engine.referee.seating import contenders_in
from tournaments.games.known import known_game
from tournaments.matches import grid, reading
from tournaments.matches.models import Match, Records
from tournaments.matches.reading import NotKeptError, find_match
from tournaments.matches.watching import frames_response, require_replayable
from tournaments.players.sight import current_sight
from tournaments.spaces.polling import polled
from tournaments.submissions.lookups import find_bot

PAGE_SIZE = 50
DEALS_A_PAGE = 100
GAMES_LISTED = 5


def says_what_is_not_kept(view: Callable[..., HttpResponseBase]) -> Callable[..., HttpResponseBase]:
    @wraps(view)
    def wrapped(request: HttpRequest, match_id: int, **address: int) -> HttpResponseBase:
        try:
            return view(request, match_id, **address)
        except NotKeptError as error:
            context = {"match_id": match_id, "reason": error}
            return render(request, "matches/not_kept.html", context, status=410)

    return wrapped


def match_list(request: HttpRequest, **bot_address: str) -> HttpResponse:
    """List the matches. They are paged by id, since counting pages would read every match."""
    bot = find_bot(**bot_address) if bot_address else None
    before = int(asked) if (asked := request.GET.get("before", "")).isdecimal() else None
    page = list(Match.objects.latest_results(PAGE_SIZE + 1, bot, before))
    older = page[PAGE_SIZE - 1].pk if len(page) > PAGE_SIZE else None
    context = {"bot": bot, "matches": page[:PAGE_SIZE], "older": older}
    return render(request, "matches/list.html", context)


@polled(shared=False)
def match(request: HttpRequest, match_id: int) -> HttpResponse:
    match = find_match(match_id, request.user)
    sides = grid.sides_of(match)
    changes = match.rating_changes.filter(
        current_sight().results_filter("rating__version__bot__owner")
    )
    context = {
        "match": match,
        "sides": sides,
        "luckiest_side": max(sides, key=lambda side: side.seat.luck),
        "why_no_rules": known_game(match.game).why_unavailable(match.game_edition, len(sides)),
        "changes": [] if match.void_reason else changes.select_related("rating"),
        "logs": reading.logs_open_to(request.user, match),
        "logs_not_kept": reading.logs_not_kept(request.user, match),
    }
    context["may_watch"] = may_watch = reading.may_watch(request.user, match)
    if may_watch and (records := Records.objects.filter(match=match).first()):
        outcomes, luck = records.read().outcomes(), records.read_luck()
        context |= _games(request, match, grid.deals_of(outcomes, sides, luck))
        context["has_luck"] = luck is not None
        context["shows_luck"] = shows_luck = luck is not None and "luck" in request.GET
        # Who won a game says little where points count, so there the squares always follow a bot.
        context["by_points"] = by_points = any(outcome.bounds for outcome in outcomes)
        followed = (side for side in sides if side.letter == request.GET.get("follow"))
        context["followed"] = next(followed, sides[0] if by_points or shows_luck else None)
    return render(request, "matches/match.html", context)


def _games(request: HttpRequest, match: Match, deals: list[grid.Deal]) -> dict[str, Any]:
    subsets = {
        "differed": [deal for deal in deals if deal.differed],
        "faults": [deal for deal in deals if deal.has_faults],
    }
    show = name if (name := request.GET.get("show", "")) in subsets else ""
    faulted = grid.faulted(deals)
    return {
        "deals": deals,
        "subsets": subsets,
        "show": show,
        "page": Paginator(subsets.get(show, deals), DEALS_A_PAGE).get_page(request.GET.get("page")),
        "closest": grid.closest(deals, GAMES_LISTED),
        "luckiest": grid.luckiest(deals, GAMES_LISTED),
        "margin_unit": GAMES.get(match.game, Game).margin_unit,
        "faulted": faulted[:GAMES_LISTED],
        "more_faulted": len(faulted[GAMES_LISTED:]),
    }


@says_what_is_not_kept
def replay(request: HttpRequest, match_id: int, deal: int, leg: int) -> HttpResponse:
    match = find_match(match_id, request.user)
    records = reading.find_records(match, request.user)
    outcomes = records.read().outcomes()
    legs = [outcome for outcome in outcomes if outcome.deal == deal]
    if leg >= len(legs):
        raise Http404(f"{match} has no such game.")
    require_replayable(reading.find_game(match, request.user, deal, leg), match.game_edition)
    (shown,) = grid.deals_of(legs, grid.sides_of(match), records.read_luck())
    annotations = reading.annotations_open_to(request.user, match).get((deal, leg), {})
    context = {
        "match": match,
        "deal": shown,
        "leg": leg,
        "annotations": msgspec.to_builtins(annotations),
        "logs_not_kept": reading.logs_not_kept(request.user, match),
    }
    return render(request, "matches/replay.html", context)


@gzip_page
@says_what_is_not_kept
def frames(request: HttpRequest, match_id: int, deal: int, leg: int) -> HttpResponse:
    match = find_match(match_id, request.user)
    record = reading.find_game(match, request.user, deal, leg)
    require_replayable(record, match.game_edition)
    seats = reading.seats_open_to(request.user, match)
    own = {contenders_in(record).index(seat.number) for seat in seats}
    return frames_response(request, record, own)


@says_what_is_not_kept
def records(request: HttpRequest, match_id: int) -> HttpResponseBase:
    return reading.download_records(find_match(match_id, request.user), request.user)
