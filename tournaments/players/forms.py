from typing import Any

from allauth.account import forms as allauth
from allauth.core import context
from django import forms
from django.conf import settings
from django.contrib.auth.forms import SetPasswordForm
from django.urls import reverse

from tournaments.players.confirming import has_confirmed
from tournaments.players.identities import may_use_password, signs_on_only
from tournaments.players.models import Player

RULES = "At least 8 characters, and not a common password."
NEW_PASSWORD = ("New password", RULES)
NEW_PASSWORD_AGAIN = ("New password again", "")


class Reworded(forms.Form):
    """A library's form in the site's own words, as each field's label and hint."""

    wording: dict[str, tuple[str, str]] = {}

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        for name, field in self.fields.items():
            field.widget.attrs.pop("placeholder", None)  # it only repeats the label
            field.label, field.help_text = self.wording.get(name, (field.label, field.help_text))


class SignInForm(Reworded, allauth.LoginForm):  # type: ignore[misc]
    wording = {"remember": ("Keep me signed in", "Not on a computer that others use.")}

    def clean(self) -> Any:
        cleaned = super().clean()
        if self.user and not may_use_password(self.user):
            raise forms.ValidationError(
                f"Only staff sign in with a password here. Sign in with {settings.SIGN_ON.name}. "
                "The first time, it asks for this password to connect your account."
            )
        return cleaned


class ChangePasswordForm(Reworded, allauth.ChangePasswordForm):  # type: ignore[misc]
    wording = {
        "oldpassword": ("Present password", ""),
        "password1": NEW_PASSWORD,
        "password2": NEW_PASSWORD_AGAIN,
    }


class NewPasswordForm(Reworded, SetPasswordForm):  # type: ignore[type-arg]
    wording = {"new_password1": NEW_PASSWORD, "new_password2": NEW_PASSWORD_AGAIN}

    def validate_password_for_user(self, user: Player, password_field_name: str = "") -> None:
        """Check the password, and show any error beside the rules and not under its repetition."""
        super().validate_password_for_user(user, "new_password1")

    def save(self, commit: bool = True) -> Player:
        """Save the password alone, so that no other change to the account is undone."""
        player: Player = super().save(commit=False)
        if commit:
            player.save(update_fields=["password"])
        return player


class SignOnAgain(forms.Widget):
    template_name = "sign_on/confirm_widget.html"


class ConfirmedForm(forms.Form):
    """A form that asks for the password, for what a stranger at a signed-in browser must not do.

    A player who has only single sign-on is asked to sign on again instead.
    """

    password = forms.CharField(
        label="Your password",
        strip=False,
        widget=forms.PasswordInput(attrs={"autocomplete": "current-password"}),
    )

    def __init__(self, player: Player, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self._player = player
        self._signs_on = signs_on_only(player)
        if self._signs_on:
            way_back = {"confirm": "yes", "next": context.request.get_full_path()}
            facts = {
                "confirmed": has_confirmed(context.request),
                "address": reverse("sign-on", query=way_back),
                "provider": settings.SIGN_ON.name,
            }
            self.fields["password"] = forms.CharField(
                label="Show that it is you", widget=SignOnAgain(facts), required=False
            )
            self.order_fields(["password"])  # what is typed before it is lost on the way

    def clean_password(self) -> None:
        if self._signs_on:
            if not has_confirmed(context.request):
                raise forms.ValidationError("Sign on again first.")
        elif not self._player.has_usable_password():
            raise forms.ValidationError("Your account has no password yet. Choose one first.")
        elif not self._player.check_password(self.cleaned_data["password"]):
            raise forms.ValidationError("That is not your password.")
