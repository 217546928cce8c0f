from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_POST

from tournaments.ladders import bot_report, comebacks, drawing, history, pauses
from tournaments.ladders.models import Disqualification, Rating
from tournaments.ladders.paging import paged
from tournaments.matches.models import Match
from tournaments.players.models import Player
from tournaments.polling import polled
from tournaments.refusals import telling_refusals
from tournaments.submissions.lookups import find_bot, find_version

RECENT_MATCHES = 8
RIVALS = 10
VERSIONS = 10


def _is_anothers(player: Player, owner: str, **_: str) -> bool:
    return player.username.lower() != owner.lower()


@polled(shared=_is_anothers)
def bot(request: HttpRequest, game: str, owner: str, name: str) -> HttpResponse:
    bot = find_bot(game, owner, name)
    entered = bot_report.ratings_of_bot(bot)
    ratings = [rating for rating in entered if not rating.disqualified]
    chosen = [rating for rating in ratings if rating.ladder.slug == request.GET.get("ladder")]
    shown = next(iter(chosen or ratings), None)
    versions = bot_report.versions_of(bot, shown.ladder_id if shown else None)
    originals = [rating.original for rating in entered if rating.original.bot_id != bot.pk]
    context = {
        "bot": bot,
        "is_open": bot.is_open_to(request.user),
        "ratings": ratings,
        "copy_of": next(iter(originals), None),
        "disqualifications": Disqualification.objects.of(bot),
        "pausing_seats": bot_report.pausing_seats(bot, ratings),
        "faulty_matches": pauses.FAULTY_MATCHES,
        "faulty_share": pauses.FAULTY_SHARE,
        "versions": paged(request, versions, VERSIONS, "versions"),
        "matches": Match.objects.latest_results(RECENT_MATCHES, bot),
        **(_details(request, shown) if shown else {}),
    }
    return render(request, "ladders/bot.html", context)


def _details(request: HttpRequest, rating: Rating) -> dict[str, object]:
    pairs = paged(request, bot_report.pairs_of(rating), RIVALS, "rivals")
    return {
        "shown": rating,
        "chart": drawing.chart(history.recent_points(rating)),
        "pairs": pairs,
        "rivalries": bot_report.rivalries(rating, list(pairs.page)),
    }


@login_required
@require_POST
def go_back(request: HttpRequest, game: str, owner: str, name: str, number: int) -> HttpResponse:
    version = find_version(game, owner, name, number)
    with telling_refusals(request):
        comebacks.go_back(version, request.user)
        messages.success(request, f"Version {number} plays again.")
    return redirect(version.bot)


@login_required
@require_POST
def resume(request: HttpRequest, game: str, owner: str, name: str) -> HttpResponse:
    bot = find_bot(game, owner, name)
    pauses.resume_bot(bot, request.user)
    messages.success(request, f"{bot} plays again.")
    return redirect(bot)
