"""The forms that change a mark. The API uses them too."""

from django import forms

from tournaments.brackets.entry.entry_forms import PlayerOrTeamField
from tournaments.brackets.models.marking import LONGEST_REASON


class WhoseForm(forms.Form):
    player = PlayerOrTeamField()


class OverrideForm(WhoseForm):
    mark = forms.FloatField(min_value=0, help_text="It replaces the whole mark, with any penalty.")
    reason = forms.CharField(max_length=LONGEST_REASON, help_text="The pupil sees it too.")
