from allauth.decorators import rate_limit
from django.contrib import messages
from django.contrib.auth import logout
from django.contrib.auth.decorators import login_required
from django.core.exceptions import PermissionDenied, ValidationError
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.debug import sensitive_post_parameters

from tournaments.brackets.reports.kept_names import kept_on_deletion
from tournaments.erasure import deletion
from tournaments.players.authentication import signed_in_player
from tournaments.players.forms import ConfirmedForm
from tournaments.players.models import Player
from tournaments.players.names import HOUSE
from tournaments.spaces import rules
from tournaments.spaces.current import everywhere


@login_required
@sensitive_post_parameters()
@rate_limit(action="reauthenticate")  # type: ignore[untyped-decorator]
def delete_account(request: HttpRequest, player_id: int) -> HttpResponse:
    """Delete one's own account or, for staff, anyone's."""
    asking = signed_in_player(request)
    if player_id != asking.pk and not rules.RUN_SERVER.allows(asking):
        raise PermissionDenied("You can delete only your own account.")
    player = get_object_or_404(Player.objects.exclude(username=HOUSE), team_name="", pk=player_id)
    if player.is_deleted:
        return _deleted(request)
    form = ConfirmedForm(asking, request.POST or None)
    if form.is_valid():
        try:
            deletion.delete_account(player)
        except ValidationError as error:
            form.add_error(None, error)
        else:
            if player == asking:
                logout(request)
            return _deleted(request)
    obstacle = deletion.why_kept(player)
    with everywhere():
        kept = kept_on_deletion(player)
    context = {"form": form, "player": player, "obstacle": obstacle, "kept": kept}
    return render(request, "players/delete.html", context)


def _deleted(request: HttpRequest) -> HttpResponse:
    messages.success(request, "The account is deleted.")
    return redirect("home")
