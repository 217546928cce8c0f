"""The pages for someone who has signed on, and whom no account or class list knows."""

from typing import Any

from allauth.account import forms as allauth_forms
from allauth.account import views as allauth_views
from django.contrib.auth.models import AbstractBaseUser
from django.db import transaction
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render

from tournaments.members.sign_up import SignUp
from tournaments.players import identities
from tournaments.players.forms import Reworded
from tournaments.players.identities import Identity
from tournaments.players.models import Player
from tournaments.sign_on import arrivals
from tournaments.sign_on.views import sign_on_view


class NameForm(Reworded, allauth_forms.BaseSignupForm):  # type: ignore[misc]
    by_passkey = False  # allauth's view asks
    identity: Identity

    @transaction.atomic
    def save(self, request: HttpRequest) -> AbstractBaseUser:
        player: Player = super().save(request)
        identities.connect(player, self.identity)
        arrivals.forget_newcomer(request)
        return player


class NewAccount(SignUp):
    """Sign-up under its usual rules, with no password."""

    form_class = NameForm
    template_name = "sign_on/new_account.html"
    identity = None

    def get_form(self, form_class: Any = None) -> Any:
        form = super().get_form(form_class)
        form.identity = self.identity
        return form

    def offers_form(self) -> bool:
        return True

    def closed(self) -> HttpResponse:
        return render(self.request, "sign_on/not_listed.html", {"view": self}, status=403)


class OldPasswordForm(Reworded, allauth_forms.LoginForm):  # type: ignore[misc]
    """Takes a password even where players cannot sign in with one."""

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        del self.fields["remember"]

    def clean(self) -> Any:
        super().clean()
        return self.cleaned_data | {"remember": False}


class OldAccount(allauth_views.LoginView):  # type: ignore[misc]
    """Connects the account whose password the newcomer knows."""

    form_class = OldPasswordForm
    template_name = "sign_on/old_account.html"
    identity: Identity = None  # type: ignore[assignment]

    def form_valid(self, form: OldPasswordForm) -> HttpResponse:
        if form.user.is_active:
            arrivals.connect(self.request, form.user, self.identity)
            arrivals.forget_newcomer(self.request)
        response: HttpResponse = super().form_valid(form)
        return response


@sign_on_view
def new_account(request: HttpRequest) -> HttpResponse:
    return _serve(NewAccount, request)


@sign_on_view
def old_account(request: HttpRequest) -> HttpResponse:
    return _serve(OldAccount, request)


def _serve(view: Any, request: HttpRequest) -> HttpResponse:
    identity = arrivals.newcomer(request)
    if not identity or (request.method == "POST" and identities.account_of(identity)):
        return redirect("account_login")
    response: HttpResponse = view.as_view(identity=identity)(request)
    return response
