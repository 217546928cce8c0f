from dataclasses import replace
from typing import Any

from django import forms
from django.utils.text import Truncator

from tournaments.members.importing.columns import FIELDS
from tournaments.members.importing.preview import Preview
from tournaments.members.importing.roster import Layout, changed_layout, column_names, tidy
from tournaments.members.importing.sheets import MOST_BYTES, MOST_PLAYERS, ROWS_TO_HEADER
from tournaments.members.models import ClassList
from tournaments.players.names import LONGEST_CLASS_NAME

LONGEST_CHOICE = 50


class ImportForm(forms.Form):
    name = forms.CharField(
        label="Class name",
        max_length=LONGEST_CLASS_NAME,
        help_text="Use the name of an existing class to add to it.",
        widget=forms.TextInput(attrs={"list": "class-names", "autocomplete": "off"}),
    )
    file = forms.FileField(
        label="Class list",
        help_text=f"xlsx or CSV. Up to {MOST_PLAYERS:,} players and {MOST_BYTES >> 20} MB.",
        widget=forms.FileInput(attrs={"accept": ".xlsx,.csv,.tsv,.txt"}),
    )

    def clean_name(self) -> str:
        name = " ".join(self.cleaned_data["name"].split())
        existing = ClassList.objects.filter(name__iexact=name).first()
        return existing.name if existing else name

    def clean_file(self) -> Preview:
        content = self.cleaned_data["file"].read(MOST_BYTES + 1)
        return Preview.of_file(self.cleaned_data.get("name", ""), content)


class LayoutForm(forms.Form):
    """Which row has the headings, which column is which, and which rows are left out."""

    def __init__(self, preview: Preview, data: Any = None) -> None:
        sheet, layout = preview.sheet, preview.layout
        super().__init__(data, initial={"header": layout.header, **layout.columns}, label_suffix="")
        self._preview = preview
        headers = {
            row.number: _short(f"Row {row.number}: {', '.join(filter(None, map(tidy, row.cells)))}")
            for row in sheet.rows[:ROWS_TO_HEADER]
        }
        self.fields["header"] = forms.TypedChoiceField(
            label="Headings", choices={0: "No row has headings"} | headers, coerce=int
        )
        columns = [("", "No column"), *self._columns().items()]
        for name, label in FIELDS.items():
            self.fields[name] = forms.TypedChoiceField(
                label=label, choices=columns, coerce=int, empty_value=None, required=False
            )
        self.fields["left_out"] = forms.TypedMultipleChoiceField(
            choices={row.number: "" for row in sheet.rows},
            coerce=int,
            required=False,
            widget=forms.MultipleHiddenInput,  # the table of rows has a box for each
        )

    def _columns(self) -> dict[int, str]:
        """Each column that has anything in it, with an example from the bottom of the list."""
        sheet, layout = self._preview.sheet, self._preview.layout
        rows = [row for row in reversed(sheet.rows) if row.number > layout.header]
        rows.sort(key=lambda row: row.number in layout.left_out)
        choices = {}
        for index, name in enumerate(column_names(sheet, layout.header)):
            example = next(filter(None, (tidy(row.cell(index)) for row in rows)), "")
            if example or index in layout.columns.values():
                choices[index] = _short(f"{name} ({example or 'empty'})")
        return choices

    def clean(self) -> None:
        chosen = list(self._chosen_columns().values())
        if len(chosen) > len(set(chosen)):
            raise forms.ValidationError("One column is chosen twice. Choose each at most once.")

    def layout(self) -> Layout:
        header, columns = self.cleaned_data["header"], self._chosen_columns()
        chosen = replace(self.with_ticked_rows(), header=header, columns=columns)
        return changed_layout(self._preview.sheet, self._preview.layout, chosen)

    def with_ticked_rows(self) -> Layout:
        """The last layout with the rows as they are now ticked, even if a column was refused."""
        left_out = frozenset(self.cleaned_data.get("left_out", []))
        return replace(self._preview.layout, left_out=left_out)

    def _chosen_columns(self) -> dict[str, int]:
        chosen = {name: self.cleaned_data.get(name) for name in FIELDS}
        return {name: index for name, index in chosen.items() if index is not None}


def _short(text: str) -> str:
    return Truncator(text).chars(LONGEST_CHOICE)
