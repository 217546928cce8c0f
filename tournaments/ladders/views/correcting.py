from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_POST

from tournaments.ladders import corrections
from tournaments.ladders.forms import DisqualifyForm, ReasonForm
from tournaments.ladders.leaderboard import find_ladder
from tournaments.ladders.models import Disqualification, Void
from tournaments.ladders.paging import paged
from tournaments.ladders.surprises import surprising_pairs
from tournaments.matches.models import Match
from tournaments.players.authentication import signed_in_player
from tournaments.players.sight import current_sight
from tournaments.spaces import rules
from tournaments.submissions.lookups import find_bot
from tournaments.web.refusals import telling_refusals

PAGE_SIZE = 50


def listing(request: HttpRequest) -> HttpResponse:
    disqualifications = Disqualification.objects.in_sight().select_related(
        "bot__owner", "player", "by"
    )
    voids = Void.objects.select_related("by")
    if current_sight().hides_results:
        voids = voids.filter(match__in=Match.with_held.in_sight())
    context = {
        "disqualifications": paged(request, disqualifications.order_by("-pk"), PAGE_SIZE),
        "voids": paged(request, voids.order_by("-pk"), PAGE_SIZE, "voids"),
    }
    return render(request, "ladders/corrections.html", context)


@rules.CORRECT.page
def surprises(request: HttpRequest, slug: str) -> HttpResponse:
    ladder = find_ladder(slug)
    context = {"ladder": ladder, "pairs": surprising_pairs(ladder)}
    return render(request, "ladders/surprises.html", context)


@rules.CORRECT.page
def void(request: HttpRequest, match_id: int) -> HttpResponse:
    match = get_object_or_404(Match.objects, pk=match_id)
    form = ReasonForm(request.POST or None)
    if form.is_valid():
        with telling_refusals(request):
            corrections.void_match(match, form.cleaned_data["reason"], signed_in_player(request))
        return redirect(match)
    return render(request, "ladders/void.html", {"form": form, "match": match})


@rules.CORRECT.page
@require_POST
def undo_void(request: HttpRequest, match_id: int) -> HttpResponse:
    if void := Void.objects.filter(match=match_id).first():
        corrections.undo_void(void, signed_in_player(request))
        messages.success(request, f"Match {match_id} is no longer void.")
    else:
        messages.info(request, f"Match {match_id} is not void, so there is nothing to undo.")
    return redirect("corrections")


@rules.CORRECT.page
def disqualify(request: HttpRequest, game: str, owner: str, name: str) -> HttpResponse:
    bot = find_bot(game, owner, name)
    form = DisqualifyForm(request.POST or None)
    if form.is_valid():
        target = bot.owner if form.cleaned_data["whole_player"] else bot
        with telling_refusals(request):
            corrections.disqualify(target, form.cleaned_data["reason"], signed_in_player(request))
        return redirect(bot)
    return render(request, "ladders/disqualify.html", {"form": form, "bot": bot})


@rules.CORRECT.page
@require_POST
def undo_disqualification(request: HttpRequest, pk: int) -> HttpResponse:
    if disqualification := Disqualification.objects.filter(pk=pk).first():
        corrections.undo_disqualification(disqualification, signed_in_player(request))
        messages.success(request, f"The disqualification of {disqualification} is undone.")
    else:
        messages.info(request, "That disqualification is already undone.")
    return redirect("corrections")
