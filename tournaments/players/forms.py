from typing import Any

from django import forms

from tournaments.players.models import Player


class ConfirmedForm(forms.Form):
    """For what someone who finds a browser signed in must not be able to do."""

    password = forms.CharField(
        label="Your password",
        strip=False,
        widget=forms.PasswordInput(attrs={"autocomplete": "current-password"}),
    )

    def __init__(self, player: Player, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self._player = player

    def clean_password(self) -> None:
        if not self._player.check_password(self.cleaned_data["password"]):
            raise forms.ValidationError("That is not your password.")
