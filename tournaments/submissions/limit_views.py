from django.conf import settings
from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.core.exceptions import ValidationError
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.template.defaultfilters import pluralize
from django.views.decorators.http import require_POST

from tournaments.players.authentication import signed_in_player
from tournaments.refusals import telling_refusals
from tournaments.submissions import quotas, retiring, venues
from tournaments.submissions.forms import DeletionForm
from tournaments.submissions.lookups import find_bot

LARGEST_SHOWN = 50


@login_required
def limits(request: HttpRequest) -> HttpResponse:
    player = signed_in_player(request)
    bots, entries = player.bots.filter(retired=False), venues.entries(player)
    context = {
        "upload_share": quotas.uploads(player),
        "bot_share": quotas.bots(player),
        "storage_share": quotas.storage(player),
        "storage_mb": settings.STORAGE_MB_PER_PLAYER,
        "bots": [(bot, entries[bot]) for bot in bots.order_by("game", "name")],
        "deletable": retiring.deletable_versions(player)[:LARGEST_SHOWN],
    }
    return render(request, "submissions/limits.html", context)


@login_required
@require_POST
def retire(request: HttpRequest, game: str, owner: str, name: str) -> HttpResponse:
    bot, player = find_bot(game, owner, name), signed_in_player(request)
    left = venues.entries(player)[bot]
    retiring.retire_bot(bot, player)
    done = f"retired, and withdrawn from {', '.join(left)}" if left else "retired"
    messages.success(request, f"{bot} is {done}. Its results stay, and an upload brings it back.")
    return redirect("limits")


@login_required
@require_POST
def delete_sources(request: HttpRequest) -> HttpResponse:
    form = DeletionForm(request.POST)
    with telling_refusals(request):
        if not form.is_valid():
            raise ValidationError("Choose the versions whose source is to be deleted.")
        versions = form.cleaned_data["versions"]
        retiring.delete_sources(signed_in_player(request), versions)
        count = len(versions)
        messages.success(request, f"The source of {count} version{pluralize(count)} is deleted.")
    return redirect("limits")
