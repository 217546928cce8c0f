"""Who may sign up, and staff's invitations."""

from datetime import timedelta
from typing import Any

from allauth.account import forms as allauth_forms
from allauth.account import views as allauth_views
from django import forms
from django.conf import settings
from django.contrib import messages
from django.core.exceptions import PermissionDenied
from django.db import IntegrityError
from django.db.models import F
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.utils import timezone
from django.utils.module_loading import import_string
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_POST

from tournaments.players.authentication import staff_required
from tournaments.players.forms import RULES, Reworded
from tournaments.players.link_views import site_address
from tournaments.players.mail import address_field
from tournaments.players.models import NAME_TAKEN, Invitation, InvitationQuerySet, Player
from tournaments.web.confirming import ask_first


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

    def is_open(self) -> bool:
        return not self._needs_invitation() or self._invitation().working().exists()

    def closed(self) -> HttpResponse:
        return render(self.request, "account/signup_closed.html", status=403)

    def offers_form(self) -> bool:
        return not settings.PASSWORDS_FOR_STAFF_ONLY

    def post(self, request: HttpRequest, *args: Any, **kwargs: Any) -> Any:
        if not self.offers_form():
            raise PermissionDenied(f"Sign up with {settings.SIGN_ON.name}.")
        return super().post(request, *args, **kwargs)

    def form_valid(self, form: SignUpForm) -> HttpResponse:
        # Conditional, so that of two who come for the last place only one has it.
        invited = self._needs_invitation()
        if invited and not self._invitation().working().update(used=F("used") + 1):
            return self.closed()
        try:
            response: HttpResponse = super().form_valid(form)
        except IntegrityError:  # someone took the name after the form had checked it
            if invited:
                self._invitation().update(used=F("used") - 1)
            form.add_error("username", NAME_TAKEN)
            response = self.form_invalid(form)
        return response

    def _needs_invitation(self) -> bool:
        if settings.SIGNUP != "invitation":
            return bool(settings.SIGNUP == "closed")
        invites = import_string(settings.INVITES_NEWCOMERS)
        return not invites(self.request.GET.get("next", ""))

    def _invitation(self) -> InvitationQuerySet:
        if settings.SIGNUP == "closed":
            return Invitation.objects.none()
        return Invitation.objects.filter(code=self.request.GET.get("invitation", ""))


class InvitationForm(forms.ModelForm[Invitation]):
    days = forms.IntegerField(label="Days that it works", initial=14, min_value=1, max_value=365)

    class Meta:
        model = Invitation
        fields = ["label", "places"]


@never_cache
@staff_required
def invitations(request: HttpRequest) -> HttpResponse:
    form = InvitationForm(request.POST or None)
    if form.is_valid():
        form.instance.expires_at = timezone.now() + timedelta(days=form.cleaned_data["days"])
        form.save()
        return redirect("invitations")
    context = {
        "form": form,
        "invitations": Invitation.objects.working(),
        "site": site_address(request),
    }
    return render(request, "players/invitations.html", context)


@require_POST
@staff_required
def revoke_invitation(request: HttpRequest, invitation_id: int) -> HttpResponse:
    if invitation := Invitation.objects.filter(pk=invitation_id).first():
        if page := ask_first(
            request,
            question=f"Revoke the invitation “{invitation}”?",
            consequence="Nobody can sign up through its link again.",
            button="Revoke",
            back=reverse("invitations"),
        ):
            return page
        invitation.delete()
    messages.success(
        request, "The link no longer works. Those who have used it keep their accounts."
    )
    return redirect("invitations")
