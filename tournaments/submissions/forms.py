from typing import Any

from django import forms
from django.conf import settings

from engine.languages import Language
from engine.programs import Program
from engine.programs.limits import MB
from tournaments.games.forms import GameField
from tournaments.players.names import LONGEST_NAME, validate_name
from tournaments.submissions.editing import MOST_CHARACTERS, program_of
from tournaments.submissions.models import Version
from tournaments.submissions.uploads import read_uploaded_file


class BotForm(forms.Form):
    game = GameField()
    name = forms.CharField(
        label="Bot name",
        max_length=LONGEST_NAME,
        validators=[validate_name],
        help_text="Use the name of one of your bots to give it a new version.",
    )


class UploadForm(BotForm):
    file = forms.FileField(
        help_text=f"One source file, or a zip of a folder. Up to {settings.UPLOAD_MB}\xa0MB.",
        widget=forms.FileInput(attrs={"data-most-bytes": settings.UPLOAD_MB * MB}),
    )
    reference = forms.BooleanField(
        label="It is a reference bot",
        label_suffix="",
        required=False,
        help_text="A rival for your members. It stays off the ladders, and nobody can watch its "
        "games, until you allow that.",
    )

    def __init__(self, *args: Any, is_organiser: bool = False, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        if not (is_organiser or self.data.get("reference")):  # to send it is refused, not ignored
            del self.fields["reference"]

    def clean_file(self) -> Program:
        return read_uploaded_file(self.cleaned_data["file"])


class EditorForm(BotForm):
    # No max_length, as a browser would silently cut pasted code to it.
    code = forms.CharField(
        strip=False,
        widget=forms.Textarea(
            attrs={
                "wrap": "off",
                "spellcheck": "false",
                "autocapitalize": "off",
                "autocomplete": "off",
                "autocorrect": "off",
                "aria-describedby": "keys",
            }
        ),
    )

    def __init__(self, language: Language, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self._language = language

    def clean_code(self) -> Program:
        code = self.cleaned_data["code"].replace("\r\n", "\n")
        if len(code) > MOST_CHARACTERS:
            raise forms.ValidationError(
                f"The editor takes up to {MOST_CHARACTERS:,} characters. Upload this as a file."
            )
        return program_of(code, self._language)


class DeletionForm(forms.Form):
    versions = forms.ModelMultipleChoiceField(Version.objects.select_related("bot__owner"))
