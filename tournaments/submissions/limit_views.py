from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.core.exceptions import ValidationError
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.template.defaultfilters import pluralize
from django.urls import reverse
from django.views.decorators.http import require_POST

from tournaments.players.authentication import signed_in_player
from tournaments.spaces.current import current_space
from tournaments.submissions import hooks, quotas, retiring
from tournaments.submissions.forms import DeletionForm
from tournaments.submissions.lookups import find_bot
from tournaments.teams import owners
from tournaments.web.confirming import ask_first
from tournaments.web.refusals import telling_refusals

LARGEST_SHOWN = 50


@login_required
def limits(request: HttpRequest) -> HttpResponse:
    owner = owners.owner_for(signed_in_player(request))
    bots, entries = owner.bots.in_use(), hooks.entries(owner)
    context = {
        "upload_share": quotas.uploads(owner),
        "bot_share": quotas.bots(owner),
        "storage_share": quotas.storage(owner),
        "storage_mb": current_space().quota("storage_mb_per_player"),
        "bots": [(bot, entries[bot]) for bot in bots.order_by("game", "name")],
        "deletable": retiring.deletable_versions(owner)[:LARGEST_SHOWN],
    }
    return render(request, "submissions/limits.html", context)


@login_required
@require_POST
def retire(request: HttpRequest, game: str, owner: str, name: str) -> HttpResponse:
    bot, player = find_bot(game, owner, name), signed_in_player(request)
    retiring.require_retirable(bot, player)
    came_from = request.POST.get("back", "limits")
    back = (
        reverse(came_from)
        if came_from in ("account", "limits", "references")
        else bot.get_absolute_url()
    )
    left = ", ".join(hooks.entries(bot.owner)[bot])
    if bot.owner.bots.in_use().filter(pk=bot.pk).exists() and (
        page := ask_first(
            request,
            question=f"Retire {bot}?",
            consequence=f"It leaves the ladders{f', and is withdrawn from {left}' if left else ''}."
            " Its results and source stay. If you bring it back, it has no rank until it has"
            " played fresh games.",
            button="Retire it",
            back=back,
        )
    ):
        return page
    retiring.retire_bot(bot, player)
    done = f"retired, and withdrawn from {left}" if left else "retired"
    messages.success(request, f"{bot} is {done}. An upload that passes its check brings it back.")
    return redirect(back)


@login_required
@require_POST
def delete_sources(request: HttpRequest) -> HttpResponse:
    form, player = DeletionForm(request.POST), signed_in_player(request)
    with telling_refusals(request):
        if not form.is_valid():
            raise ValidationError("Choose the versions whose source is to be deleted.")
        versions = form.cleaned_data["versions"]
        retiring.require_deletable(player, versions)
        counted = f"{len(versions)} version{pluralize(len(versions))}"
        if page := ask_first(
            request,
            question=f"Delete the source of {counted}?",
            consequence=f"The code of {', '.join(map(str, versions))} is then gone for good."
            " The results stay.",
            button="Delete the source",
            back=reverse("limits"),
        ):
            return page
        retiring.delete_sources(player, versions)
        messages.success(request, f"The source of {counted} is deleted.")
    return redirect("limits")
