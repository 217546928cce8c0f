from django import forms
from django.conf import settings
from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.core.exceptions import BadRequest, ValidationError
from django.core.paginator import Paginator
from django.http import Http404, HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.cache import never_cache
from django.views.decorators.gzip import gzip_page
from django.views.decorators.http import require_http_methods

from engine.records import encode_records
from tournaments.games.known import UnavailableError, known_games, open_games
from tournaments.matches.watching import frames_response, json_response, require_replayable
from tournaments.players.authentication import signed_in_player
from tournaments.players.models import Player
from tournaments.spaces import rules
from tournaments.tables import opponents, playing
from tournaments.tables.models import PlayedTables, Table
from tournaments.teams import owners
from tournaments.web.downloads import saved_as

BOTS_LISTED = 10
RECENT_GAMES = 5
PAGE_SIZE = 50


class MoveForm(forms.Form):
    since = forms.IntegerField(min_value=0)  # the first frame that the page lacks
    action = forms.CharField(required=False, max_length=200, strip=False)


@rules.TAKE_PART.page
def play(request: HttpRequest) -> HttpResponse:
    """The choices so far are in the address, so the form needs no script and can be linked to."""
    player = signed_in_player(request)
    games, asked = open_games(), request.GET.get("game", "")
    if asked and asked not in games:
        if known := known_games().get(asked):
            raise UnavailableError(known.why_closed())
        raise Http404("There is no such game.")
    if not games:
        raise UnavailableError("This arena has no game to play now.")
    game = asked or next(iter(games))
    chosen, problem = [], ""
    try:
        chosen = opponents.find_opponents(game, request.GET.getlist("bot"), owners.own_name(player))
        if request.method == "POST":
            return redirect(playing.open_table(player, game, chosen, "first" in request.POST))
    except ValidationError as refusal:
        problem = " ".join(refusal.messages)
    names = [str(version.bot) for version in chosen]
    found = list(opponents.search(game, request.GET.get("q", ""))[: BOTS_LISTED + 1])
    context = {
        "game": games[game],
        "games": games.values(),
        "can_start": len(names) + 1 in games[game].table_sizes,
        "problem": problem,
        "names": names,
        "chosen": [(name, names[:at] + names[at + 1 :]) for at, name in enumerate(names)],
        "found": [(version, [*names, str(version.bot)]) for version in found[:BOTS_LISTED]],
        "found_more": len(found) > BOTS_LISTED,
        "most_opponents": opponents.most_opponents(game),
        "most_open": playing.most_open(),
        "most_unfinished": playing.MOST_UNFINISHED,
        "unfinished": _listed(player).unfinished(),
        "finished": _listed(player).exclude(rank=None)[:RECENT_GAMES],
    }
    return render(request, "tables/play.html", context)


@login_required
def table_list(request: HttpRequest) -> HttpResponse:
    page = Paginator(_listed(signed_in_player(request)), PAGE_SIZE).get_page(
        request.GET.get("page")
    )
    return render(request, "tables/list.html", {"page": page})


@never_cache
@login_required
def table(request: HttpRequest, table_id: int) -> HttpResponse:
    table = own_table(request, table_id)
    try:
        return _replay_page(request, table) if table.is_over else _playing_page(request, table)
    except UnavailableError as reason:
        return render(request, "tables/unavailable.html", {"table": table, "reason": reason})


def _replay_page(request: HttpRequest, table: Table) -> HttpResponse:
    require_replayable(table.record(), table.game_edition)
    return render(request, "tables/replay.html", {"table": table})


def _playing_page(request: HttpRequest, table: Table) -> HttpResponse:
    names = table.names()
    names[table.seat] = "You"
    options = {"game": table.game, "players": table.players, "bots": names, "seat": table.seat}
    context = {
        "table": table,
        "options": options | {"since": playing.resume_at(table)},
        "retention_days": settings.RETENTION_DAYS,
    }
    return render(request, "tables/table.html", context)


@never_cache
@gzip_page
@require_http_methods(["GET", "POST"])
def moves(request: HttpRequest, table_id: int) -> HttpResponse:
    """Answers at once, with no frames if there is no news. The page asks again."""
    if not request.user.is_authenticated:
        return JsonResponse({"detail": "You are signed out. Reload to sign in."}, status=403)
    table = own_table(request, table_id)
    form = MoveForm(request.POST if request.method == "POST" else request.GET)
    if not form.is_valid():
        raise BadRequest("A move has a number, `since`, and an `action`.")
    since = form.cleaned_data["since"]
    if request.method == "POST":
        try:
            playing.act(table, since - 1, form.cleaned_data["action"])
        except ValidationError as refusal:
            return JsonResponse({"detail": " ".join(refusal.messages)}, status=422)
    return json_response(playing.follow(table, since))


@login_required
def abandon(request: HttpRequest, table_id: int) -> HttpResponse:
    table = own_table(request, table_id)
    if table.is_over:
        return redirect(table)
    if request.method != "POST":
        return render(request, "tables/abandon.html", {"table": table})
    playing.abandon(table)
    messages.success(request, "The game is abandoned.")
    return redirect("play")


@gzip_page
@login_required
def frames(request: HttpRequest, table_id: int) -> HttpResponse:
    table = own_table(request, table_id, rank__isnull=False)
    require_replayable(played := table.record(), table.game_edition)
    return frames_response(request, played, own=[table.seat])


@login_required
def record(request: HttpRequest, table_id: int) -> HttpResponse:
    return download_record(own_table(request, table_id, rank__isnull=False))


def download_record(table: Table) -> HttpResponse:
    return HttpResponse(
        encode_records([table.record()]),
        content_type="application/jsonl",
        headers=saved_as(f"table-{table.pk}.jsonl"),
    )


def own_table(request: HttpRequest, table_id: int, **conditions: object) -> Table:
    return get_object_or_404(Table, pk=table_id, player=signed_in_player(request), **conditions)


def _listed(player: Player) -> PlayedTables:
    return Table.objects.filter(player=player).with_opponents().defer("actions").order_by("-pk")
