"""Staff's page for the accounts that a restore brought back, which are locked until they decide."""

from typing import Any

from allauth.decorators import rate_limit
from django import forms
from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.cache import never_cache
from django.views.decorators.debug import sensitive_post_parameters

from tournaments.erasure import deletion
from tournaments.members.people import with_listed_names
from tournaments.players.authentication import signed_in_player
from tournaments.players.forms import ConfirmedForm
from tournaments.players.models import Player
from tournaments.spaces import rules
from tournaments.web.refusals import telling_refusals

OUTCOMES = {"open": "Opened", "close": "Kept closed", "delete": "Deleted"}


class DecisionForm(ConfirmedForm):
    players = forms.ModelMultipleChoiceField(
        Player.objects.restored(),
        error_messages={
            "required": "Tick at least one account.",
            "invalid_choice": "One of those has been dealt with meanwhile. Check the list.",
        },
    )
    decision = forms.ChoiceField(
        label="What happens to the ticked accounts",
        choices={
            "open": "Open them again",
            "close": "Keep them, but closed",
            "delete": "Delete them for good",
        },
        widget=forms.RadioSelect,
    )


@never_cache
@rules.RUN_SERVER.page
@sensitive_post_parameters()
@rate_limit(action="reauthenticate")  # type: ignore[untyped-decorator]
def restored_accounts(request: HttpRequest) -> HttpResponse:
    form = DecisionForm(signed_in_player(request), request.POST or None)
    if form.is_valid():
        players, decision = list(form.cleaned_data["players"]), form.cleaned_data["decision"]
        done = 0
        for player in players:
            with telling_refusals(request):
                _carry_out(decision, player)
                done += 1
        messages.success(request, f"{OUTCOMES[decision]}: {done:,}.")
        return redirect("restored-accounts")
    context: dict[str, Any] = {
        "form": form,
        "players": with_listed_names(Player.objects.restored()).order_by("real_name", "username"),
        "ticked": request.POST.getlist("players"),
    }
    return render(request, "players/restored.html", context)


def _carry_out(decision: str, player: Player) -> None:
    if decision == "delete":
        deletion.erase_account(player)  # a chore clears up, which for a whole class takes long
    else:
        player.is_active, player.restored_at = decision == "open", None
        player.save(update_fields=["is_active", "restored_at"])
