from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_POST

from tournaments.spaces import rules
from tournaments.submissions import references
from tournaments.submissions.api import described_bots
from tournaments.submissions.lookups import find_bot
from tournaments.web.refusals import telling_refusals


@rules.SEE_SOURCE.page
def reference_list(request: HttpRequest) -> HttpResponse:
    bots = described_bots().filter(is_reference=True).order_by("retired", "game", "name")
    return render(request, "submissions/references.html", {"bots": bots})


@rules.SET_UP.page
@require_POST
def choose(request: HttpRequest, game: str, owner: str, name: str) -> HttpResponse:
    bot, ticked = find_bot(game, owner, name), request.POST
    with telling_refusals(request):
        references.choose(bot, on_ladders="on_ladders" in ticked, watchable="watchable" in ticked)
        messages.success(request, f"Your choices for {bot} are saved.")
    return redirect("references")
