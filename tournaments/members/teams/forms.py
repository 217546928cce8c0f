from zoneinfo import ZoneInfo

from django import forms
from django.http import QueryDict

from tournaments.members.teams.listing import find_players
from tournaments.players.models import Player
from tournaments.players.names import LONGEST_NAME, validate_name, validate_not_reserved
from tournaments.teams.models import TeamRules
from tournaments.web.moments import MomentField, time_zones


class NameForm(forms.Form):
    name = forms.CharField(
        label="Team name",
        max_length=LONGEST_NAME,
        validators=[validate_name, validate_not_reserved],
        help_text="It stands before the names of the team's bots. Use no spaces.",
    )


class TeamForm(NameForm):
    players = forms.CharField(
        label="Members",
        widget=forms.Textarea({"rows": 2}),
        help_text="Usernames, with spaces or commas between them. Their own bots are retired.",
    )

    def clean_players(self) -> list[Player]:
        return find_players(self.cleaned_data["players"].replace(",", " ").split())


class CodeForm(forms.Form):
    code = forms.CharField(
        label="The team's code", max_length=40, help_text="Its members see it on this page."
    )


class RulesForm(forms.ModelForm[TeamRules]):
    until = MomentField(required=False, help_text="After that, only organisers change teams.")
    time_zone = forms.ChoiceField(choices=time_zones)

    class Meta:
        model = TeamRules
        fields = ["size", "until", "time_zone"]

    def __init__(self, data: QueryDict | None) -> None:
        super().__init__(data, instance=TeamRules.current())
        if until := self.instance.local_until:
            self.initial["until"] = until.replace(tzinfo=None)

    def clean(self) -> None:
        chosen = self.cleaned_data
        if chosen.get("until") and "time_zone" in chosen:
            chosen["until"] = chosen["until"].replace(tzinfo=ZoneInfo(chosen["time_zone"]))
