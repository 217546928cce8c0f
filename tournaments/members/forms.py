"""The forms with which organisers manage members and classes."""

from typing import Any

from django import forms
from django.core.exceptions import ValidationError

from tournaments.members import roles
from tournaments.members.models import ClassList, Invitation, RosterEntry
from tournaments.members.models.roster import CLASS_NAME_TAKEN
from tournaments.players.models import Player
from tournaments.players.names import LONGEST_NAME
from tournaments.spaces.models import Role

WHAT_ROLES_DO = (
    "An assistant sees source, logs, names and marks, and gives more time. "
    "An organiser may do everything here."
)


def role_field() -> forms.ChoiceField:
    return forms.ChoiceField(choices=Role.choices[::-1], help_text=WHAT_ROLES_DO)


class AddMemberForm(forms.Form):
    player = forms.CharField(label="Username", max_length=LONGEST_NAME)
    role = role_field()

    def clean_player(self) -> Player:
        return roles.find_account(self.cleaned_data["player"])


class MemberForm(forms.ModelForm[RosterEntry]):
    role = role_field()
    classes = forms.ModelMultipleChoiceField(
        ClassList.objects.all(), required=False, widget=forms.CheckboxSelectMultiple
    )
    field_order = ["role"]

    class Meta:
        model = RosterEntry
        fields = ["real_name", "student_id", "email", "team"]
        help_texts = {"team": "People with the same group are a team, and share their bots."}

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        if not ClassList.objects.exists():
            del self.fields["classes"]


class ClassForm(forms.ModelForm[ClassList]):
    leaving = forms.TypedMultipleChoiceField(
        label="Take out of the class",
        help_text="They keep their accounts and their bots.",
        coerce=int,
        required=False,
        widget=forms.CheckboxSelectMultiple,
    )

    class Meta:
        model = ClassList
        fields = ["name"]

    def __init__(self, entries: list[RosterEntry], *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        choices = {entry.player_id: f"{entry} {entry.student_id}" for entry in entries}
        self.fields["leaving"].choices = choices  # type: ignore[attr-defined]

    def clean_name(self) -> str:
        name = " ".join(self.cleaned_data["name"].split())
        if ClassList.objects.filter(name__iexact=name).exclude(pk=self.instance.pk).exists():
            raise ValidationError(CLASS_NAME_TAKEN)
        return name


class InvitationForm(forms.ModelForm[Invitation]):
    days = forms.IntegerField(label="Days that it works", initial=14, min_value=1, max_value=365)

    class Meta:
        model = Invitation
        fields = ["label", "places"]
