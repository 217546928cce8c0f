"""Who may sign up. One who comes with an invitation joins its space."""

from functools import cached_property
from typing import Any

from allauth.account import forms as allauth_forms
from allauth.account import views as allauth_views
from django.conf import settings
from django.core.exceptions import PermissionDenied
from django.db import IntegrityError, transaction
from django.db.models import F
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.urls import reverse
from django.utils.module_loading import import_string

from tournaments.members import roles
from tournaments.members.joining import find_invitation
from tournaments.members.models import Invitation
from tournaments.players.forms import RULES, Reworded
from tournaments.players.mail import address_field
from tournaments.players.models import NAME_TAKEN, Player
from tournaments.spaces.current import within
from tournaments.spaces.models import Role
from tournaments.spaces.privacy import sign_up_mode


class SignUpForm(Reworded, allauth_forms.SignupForm):  # type: ignore[misc]
    wording = {"password1": ("Password", RULES), "password2": ("Password again", "")}

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        if settings.SENDS_MAIL:
            # Not allauth's `email`, which would tell a stranger that an address has an account.
            self.fields["address"] = address_field()

    def custom_signup(self, request: HttpRequest, player: Player) -> None:
        Player.objects.filter(pk=player.pk).update(email=self.cleaned_data.get("address", ""))


class SignUp(allauth_views.SignupView):  # type: ignore[misc]
    form_class = SignUpForm

    def get_authenticated_redirect_url(self) -> str:
        if self._invitation:
            return reverse("invitation", args=[self._invitation.code])
        address: str = super().get_authenticated_redirect_url()
        return address

    def is_open(self) -> bool:
        return not self._needs_invitation() or bool(self._invitation and self._invitation.works)

    def closed(self) -> HttpResponse:
        return render(self.request, "account/signup_closed.html", status=403)

    def offers_form(self) -> bool:
        return not settings.PASSWORDS_FOR_STAFF_ONLY

    def post(self, request: HttpRequest, *args: Any, **kwargs: Any) -> Any:
        if not self.offers_form():
            raise PermissionDenied(f"Sign up with {settings.SIGN_ON.name}.")
        return super().post(request, *args, **kwargs)

    def form_valid(self, form: SignUpForm) -> HttpResponse:
        invitation = self._invitation if self._needs_invitation() else None
        if invitation is None:
            return self._sign_up(form)
        with within(invitation.space):
            places = Invitation.objects.filter(pk=invitation.pk)
            if not places.take_place():
                return self.closed()
        response = self._sign_up(form)
        with within(invitation.space), transaction.atomic():
            if form.errors:
                places.update(used=F("used") - 1)
            elif not invitation.space.is_first:
                roles.set_role(Player.objects.lock_account(self.user.pk), Role.MEMBER, by=self.user)
        return response

    def _sign_up(self, form: SignUpForm) -> HttpResponse:
        try:
            response: HttpResponse = super().form_valid(form)
        except IntegrityError:  # someone took the name after the form had checked it
            form.add_error("username", NAME_TAKEN)
            response = self.form_invalid(form)
        return response

    def _needs_invitation(self) -> bool:
        if settings.SIGNUP == "closed" or (
            self._invitation and not self._invitation.space.is_first
        ):
            return True
        invites = import_string(settings.INVITES_NEWCOMERS)
        return sign_up_mode() == "invitation" and not invites(self.request.GET.get("next", ""))

    @cached_property
    def _invitation(self) -> Invitation | None:
        code = self.request.GET.get("invitation")
        found = find_invitation(code) if code and settings.SIGNUP != "closed" else None
        return found if found and found.player is None else None
