from django import forms

from engine.programs import MAX_UPLOAD_BYTES, Program
from tournaments.players.names import LONGEST_NAME, validate_name
from tournaments.submissions.models import game_choices
from tournaments.submissions.uploads import read_uploaded_file


class UploadForm(forms.Form):
    game = forms.ChoiceField(choices=game_choices)
    name = forms.CharField(
        label="Bot name",
        max_length=LONGEST_NAME,
        validators=[validate_name],
        help_text="Use the name of one of your bots to give it a new version.",
    )
    file = forms.FileField(
        help_text=f"One source file, or a zip of a folder. Up to {MAX_UPLOAD_BYTES >> 20}\xa0MB.",
        widget=forms.FileInput(attrs={"data-most-bytes": MAX_UPLOAD_BYTES}),
    )

    def clean_file(self) -> Program:
        return read_uploaded_file(self.cleaned_data["file"])
