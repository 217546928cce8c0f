"""Making, revoking and opening a space's watch link, on pages and in the API."""

from django.conf import settings
from django.contrib import messages
from django.db import transaction
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_POST
from ninja import Field, Router, Schema

from tournaments.members import log
from tournaments.players.authentication import signed_in_player
from tournaments.players.models import Player, new_invitation_code
from tournaments.spaces import rules, watch_link
from tournaments.spaces.current import current_space
from tournaments.spaces.models import Space
from tournaments.web.confirming import ask_first

router = Router(tags=["spaces"], auth=rules.SET_UP.api)


@transaction.atomic
def make(organiser: Player) -> None:
    """Give the current space a link, unless it has one."""
    space = current_space()
    if Space.objects.filter(pk=space.pk, watch_code="").update(watch_code=new_invitation_code()):
        log.record(log.PEOPLE, "Made a watch link", by=organiser)
    space.refresh_from_db(fields=["watch_code"])


@transaction.atomic
def revoke(organiser: Player) -> None:
    if Space.objects.filter(pk=current_space().pk).exclude(watch_code="").update(watch_code=""):
        log.record(log.PEOPLE, "Revoked the watch link", by=organiser)


def address(request: HttpRequest) -> str | None:
    """The current space's link, if it has one."""
    if not (code := current_space().watch_code):
        return None
    return request.build_absolute_uri(settings.PUBLIC_URL + reverse("watch", args=[code]))


@never_cache
def watch(request: HttpRequest, code: str) -> HttpResponse:
    space = Space.objects.filter(watch_code=code.lower(), erasing=False).first()
    if space is None:
        return render(request, "organising/no_watch_link.html", status=404)
    response = redirect(space.reverse("ladders"))
    watch_link.remember(response, space)
    return response


@rules.SET_UP.page
@require_POST
def make_on_page(request: HttpRequest) -> HttpResponse:
    make(signed_in_player(request))
    return redirect(reverse("settings", fragment="watch-link"))


@rules.SET_UP.page
@require_POST
def revoke_on_page(request: HttpRequest) -> HttpResponse:
    if question := ask_first(
        request,
        question="Revoke the watch link?",
        consequence="Everyone who watches with it is shut out at once. You can make a new one.",
        button="Revoke",
        back=reverse("settings"),
    ):
        return question
    revoke(signed_in_player(request))
    messages.success(request, "The watch link is revoked.")
    return redirect("settings")


class WatchLinkOut(Schema):
    link: str | None = Field(description="Null if there is none.")


@router.get("watch-link", response=WatchLinkOut, summary="Read the watch link")
def read_watch_link(request: HttpRequest) -> dict[str, str | None]:
    return {"link": address(request)}


@router.post("watch-link", response=WatchLinkOut, summary="Make a watch link")
def make_watch_link(request: HttpRequest) -> dict[str, str | None]:
    """It lets a browser watch without an account. If there is one already, you get that."""
    make(signed_in_player(request))
    return read_watch_link(request)


@router.delete("watch-link", response={204: None}, summary="Revoke the watch link")
def revoke_watch_link(request: HttpRequest) -> None:
    revoke(signed_in_player(request))
