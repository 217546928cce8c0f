from django.core.exceptions import ValidationError
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render

from tournaments.challenges import challenging
from tournaments.challenges.forms import ChallengeForm
from tournaments.players.authentication import signed_in_player
from tournaments.spaces import rules
from tournaments.spaces.current import current_space
from tournaments.submissions.lookups import find_bot


@rules.TAKE_PART.page
def challenge(request: HttpRequest, game: str, owner: str, name: str) -> HttpResponse:
    bot, player = find_bot(game, owner, name), signed_in_player(request)
    form = ChallengeForm(player, bot, request.POST or None, initial=request.GET.dict())
    if form.is_valid():
        chosen = form.cleaned_data
        try:
            rival = chosen.get("rival") or challenging.active_version(bot)
            match = challenging.challenge(player, chosen["own"], rival, chosen.get("ladder"))
        except ValidationError as error:
            form.add_error(None, error)
        else:
            return redirect(match)
    context = {"bot": bot, "form": form, "most": current_space().quota("challenges_per_hour")}
    template = "challenge.html" if form.can_play else "no_bot.html"
    return render(request, f"challenges/{template}", context)
