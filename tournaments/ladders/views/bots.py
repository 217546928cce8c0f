from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_POST

from tournaments.games.known import known_game
from tournaments.ladders import bot_report, drawing, history, pauses, reactivation
from tournaments.ladders.disqualified import disqualified_bots
from tournaments.ladders.models import Disqualification, Rating
from tournaments.ladders.outlook import note_waits
from tournaments.ladders.paging import paged
from tournaments.matches.models import Match
from tournaments.players.models import Player
from tournaments.players.sight import current_sight
from tournaments.spaces import rules
from tournaments.spaces.polling import polled
from tournaments.submissions.lookups import find_bot, find_version
from tournaments.teams import owners
from tournaments.web.refusals import telling_refusals

RECENT_MATCHES = 8
RIVALS = 10
VERSIONS = 10


def _is_anothers(player: Player, owner: str, **_: str) -> bool:
    sight = current_sight()
    if sight.aliases and sight.aliases.owner_id(owner) in sight.own:
        return False
    return owner.lower() not in (player.username.lower(), owners.own_name(player).lower())


@polled(shared=_is_anothers)
def bot(request: HttpRequest, game: str, owner: str, name: str) -> HttpResponse:
    bot = find_bot(game, owner, name)
    known = bot_report.ratings_of_bots([bot])
    ratings = [rating for rating in known if not rating.disqualified]
    note_waits(ratings)
    chosen = [rating for rating in ratings if rating.ladder.slug == request.GET.get("ladder")]
    shown = next(iter(chosen or ratings), None)
    all_versions = bot_report.versions_of(bot, shown.ladder_id if shown else None)
    versions = paged(request, all_versions, VERSIONS, "versions")
    active, is_open = bot_report.active_version(bot), bot.is_open_to(request.user)
    with_faults = [active, *versions.page] if active else versions.page
    copies = [rating for rating in known if rating.entered and rating.original.bot_id != bot.pk]
    if bot.is_reference and not is_open:  # that it is a copy would give its source away
        copies = []
    context = {
        "bot": bot,
        "why_closed": known_game(bot.game).why_closed(),
        "active": active,
        "is_open": is_open,
        "is_own": bot.is_managed_by(request.user),
        "shows_games": bot.shows_games_to(request.user),
        "may_resume": bot.is_run_by(request.user),
        "is_disqualified": not bot.has_private_results
        and disqualified_bots().filter(pk=bot.pk).exists(),
        "ratings": ratings,
        "copy_of": copies[0].original if copies else None,
        "disqualifications": Disqualification.objects.of(bot),
        "pausing_seats": bot_report.pausing_seats(bot, ratings),
        "faulty_spells": pauses.FAULTY_SPELLS,
        "faulty_share": pauses.FAULTY_SHARE,
        "versions": versions,
        "fault_reports": bot_report.recent_faults(with_faults) if is_open else [],
        "matches": Match.objects.latest_results(RECENT_MATCHES, bot),
        **(_details(request, shown) if shown else {}),
    }
    return render(request, "ladders/bot.html", context)


def _details(request: HttpRequest, rating: Rating) -> dict[str, object]:
    pairs = paged(request, bot_report.pairs_of(rating), RIVALS, "rivals")
    rivalries = bot_report.rivalries(rating, list(pairs.page))
    return {
        "shown": rating,
        "chart": drawing.chart(history.recent_points(rating)),
        "pairs": pairs,
        "rivalries": rivalries,
        "is_adjusted": any(each.adjusted != each.score for each in rivalries),
    }


@rules.TAKE_PART.page
@require_POST
def go_back(request: HttpRequest, game: str, owner: str, name: str, number: int) -> HttpResponse:
    version = find_version(game, owner, name, number)
    with telling_refusals(request):
        reactivation.reactivate(version, request.user)
        messages.success(request, f"Version {number} plays again.")
    return redirect(version.bot)


@login_required
@require_POST
def resume(request: HttpRequest, game: str, owner: str, name: str) -> HttpResponse:
    bot = find_bot(game, owner, name)
    pauses.resume_bot(bot, request.user)
    messages.success(request, f"{bot} plays again.")
    return redirect(bot)
