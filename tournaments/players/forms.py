from typing import Any

from allauth.account import forms as allauth
from django import forms
from django.contrib.auth.forms import SetPasswordForm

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


class ConfirmedForm(forms.Form):
    """A form that asks for the password, for what a stranger at a signed-in browser must not do."""

    password = forms.CharField(
        label="Your password",
        strip=False,
        widget=forms.PasswordInput(attrs={"autocomplete": "current-password"}),
    )

    def __init__(self, player: Player, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self._player = player

    def clean_password(self) -> None:
        if not self._player.has_usable_password():
            raise forms.ValidationError("Your account has no password yet. Choose one first.")
        if not self._player.check_password(self.cleaned_data["password"]):
            raise forms.ValidationError("That is not your password.")
