"""The page that a password link opens."""

from django.conf import settings
from django.contrib import messages
from django.contrib.auth import login
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils.module_loading import import_string
from django.views.decorators.cache import never_cache
from django.views.decorators.debug import sensitive_post_parameters

from tournaments.players import password_links
from tournaments.players.forms import NewPasswordForm
from tournaments.players.identities import may_use_password
from tournaments.players.models import PasswordLink


def site_address(request: HttpRequest) -> str:
    return settings.PUBLIC_URL or request.build_absolute_uri("/").rstrip("/")


@never_cache
@sensitive_post_parameters()
def set_password(request: HttpRequest, code: str) -> HttpResponse:
    link = password_links.find_link(code)
    response = _ask_for_password(request, link) if link else _dead_link(request)
    response["X-Robots-Tag"] = "noindex"
    return response


def _ask_for_password(request: HttpRequest, link: PasswordLink) -> HttpResponse:
    if not may_use_password(link.player):
        return render(request, "sign_on/link.html", {"link": link})
    form = NewPasswordForm(link.player, request.POST or None)
    if not form.is_valid():
        removes_address = settings.SENDS_MAIL and link.player.email
        context = {"form": form, "link": link, "removes_address": removes_address}
        return render(request, "players/set_password.html", context)
    if not password_links.use_link(link, form.cleaned_data["new_password1"]):
        return _dead_link(request)
    login(request, link.player)
    messages.success(request, f"Your password is set. Next time, sign in as {link.player}.")
    return redirect(import_string(settings.FIRST_PAGE)(link.player))


def _dead_link(request: HttpRequest) -> HttpResponse:
    context = {"days": password_links.LIFETIME.days}
    return render(request, "players/dead_link.html", context, status=404)
