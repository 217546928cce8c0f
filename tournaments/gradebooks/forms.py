from base64 import b64decode, b64encode
from pathlib import PurePath
from typing import Any

from django import forms
from django.core import signing
from django.core.exceptions import ValidationError
from django.core.files.uploadedfile import UploadedFile

from tournaments.gradebooks.gradebook import Gradebook
from tournaments.members.importing.sheets import MOST_BYTES

SALT = "gradebook"


def read_upload(file: "UploadedFile[bytes]") -> Gradebook:
    return Gradebook(file.read(MOST_BYTES + 1))


def filled_name(name: str, gradebook: Gradebook) -> str:
    extension = "csv" if gradebook.sheet.separator else "xlsx"
    return f"{PurePath(name).stem}-filled.{extension}"


def seal(name: str, gradebook: Gradebook) -> str:
    """The file as text for the page to carry, so the arena stores nothing of it."""
    sealed = signing.dumps([name, b64encode(gradebook.content).decode()], salt=SALT, compress=True)
    if len(sealed) > MOST_BYTES:  # a form could not send it back
        raise ValidationError("This file holds too much. Export fewer columns.")
    return sealed


def unseal(sealed: str) -> tuple[str, Gradebook]:
    try:
        name, content = signing.loads(sealed, salt=SALT)
    except signing.BadSignature:
        raise ValidationError("That preview is damaged. Choose the file again.") from None
    return name, Gradebook(b64decode(content))


class FileForm(forms.Form):
    file = forms.FileField(
        label="Gradebook",
        help_text="CSV or xlsx, as Moodle or Canvas exported it. The arena keeps none of it.",
        widget=forms.FileInput({"accept": ".csv,.txt,.tsv,.xlsx"}),
    )


class OutOfForm(forms.Form):
    out_of = forms.FloatField(
        required=False,
        min_value=0.01,
        max_value=1_000_000,
        help_text="The column’s full grade. Leave it empty to take it from the file, "
        "or else to write the marks as they are.",
    )


class ColumnForm(OutOfForm):
    column = forms.TypedChoiceField(coerce=int)
    field_order = ["column"]

    def __init__(self, gradebook: Gradebook, data: Any = None) -> None:
        super().__init__(data)
        self.columns = {column.index: column for column in gradebook.columns}
        choices = [(str(index), column.heading) for index, column in self.columns.items()]
        unchosen = [("", "Choose a column")] if len(choices) > 1 else []
        self.fields["column"].choices = unchosen + choices  # type: ignore[attr-defined]
