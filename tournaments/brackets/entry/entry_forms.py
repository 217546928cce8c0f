"""The forms with which organisers enter bots and grant time."""

from django import forms
from django.core.exceptions import ValidationError

from tournaments.brackets.entry.additions import Additions
from tournaments.brackets.models import Participant
from tournaments.members.models import ClassList
from tournaments.players.models import Player
from tournaments.spaces import rules
from tournaments.teams.models import Team
from tournaments.web.moments import MomentField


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


class PlayerOrTeamField(forms.CharField):
    """A typed name, of a member, of someone who has left and has marks, or of a team."""

    def clean(self, value: object) -> Player:
        name = super().clean(value)
        with_marks = Player.objects.filter(pk__in=Participant.objects.values("player"))
        for people in (rules.members(), with_marks):
            if player := people.filter(username__iexact=name).first():
                return player
        if team := Team.objects.filter(owner__team_name__iexact=name).first():
            return team.owner
        raise ValidationError(f"There is no member or team {name!r:.50}.")


class ExtensionForm(forms.Form):
    player = PlayerOrTeamField(
        label="Username or team", widget=forms.TextInput({"list": "players"})
    )
    until = MomentField()
