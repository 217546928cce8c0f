"""The forms with which organisers enter bots and grant time."""

from django import forms
from django.core.exceptions import ValidationError

from tournaments.brackets.entry.additions import Additions
from tournaments.brackets.setup.forms import MomentField
from tournaments.members.models import ClassList
from tournaments.players.models import Player
from tournaments.spaces import rules


class EntrantsForm(forms.Form):
    class_list = forms.ModelChoiceField(
        ClassList.objects.all(),
        label="A whole class",
        required=False,
        empty_label="None",
        help_text="Each plays with their last working upload in time, even if they join later.",
    )
    everyone = forms.BooleanField(label="Every player who has a bot", required=False)
    house = forms.BooleanField(label="The house bots", required=False)
    bots = forms.CharField(
        label="Bots by name",
        required=False,
        widget=forms.Textarea({"rows": 2, "placeholder": "owner/name, house:greedy"}),
    )

    @property
    def additions(self) -> Additions:
        chosen = self.cleaned_data
        return Additions(
            bots=chosen["bots"].replace(",", " ").split(),
            classes=[chosen["class_list"]] if chosen["class_list"] else [],
            everyone=chosen["everyone"],
            house=chosen["house"],
        )


class ExtensionForm(forms.Form):
    player = forms.CharField(label="Username", widget=forms.TextInput({"list": "players"}))
    until = MomentField()

    def clean_player(self) -> Player:
        name = self.cleaned_data["player"]
        if player := rules.members().filter(username__iexact=name).first():
            return player
        raise ValidationError(f"There is no member {name!r:.50}.")
