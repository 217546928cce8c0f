"""The page on which a password link is handed out."""

from django.core.exceptions import PermissionDenied
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.cache import never_cache

from tournaments.members import custody, people
from tournaments.members.models import ClassList
from tournaments.players import password_links
from tournaments.players.authentication import signed_in_player
from tournaments.players.link_views import site_address
from tournaments.players.models import Player
from tournaments.spaces import rules
from tournaments.web.confirming import ask_first


@never_cache
@rules.MANAGE_MEMBERS.page
def password_link(request: HttpRequest, player_id: int) -> HttpResponse:
    sees_all = rules.RUN_SERVER.allows(request.user)
    players = Player.objects.people() if sees_all else people.known_players()
    [person] = people.describe([get_object_or_404(players, pk=player_id)], request.user)
    if not person.may_be_reset:
        raise PermissionDenied(custody.ONLY_STAFF)
    if request.method == "POST":
        if person.password_link and (
            page := ask_first(
                request,
                question=f"Make a new link for {person.entry}?",
                consequence="Their present link stops working, even on a printed slip.",
                button="Make a new link",
                back=request.path,
            )
        ):
            return page
        custody.issue_links([person.player], signed_in_player(request))
        return redirect("password-link", player_id)
    context = {
        "person": person,
        "player": person.player,
        "link": person.password_link,
        "classes": ClassList.objects.filter(players=person.player),
        "site": site_address(request),
        "days": password_links.LIFETIME.days,
    }
    return render(request, "members/password_link.html", context)
