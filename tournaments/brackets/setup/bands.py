"""The bands of a gauntlet, as the set-up form and the API take them."""

from collections.abc import Mapping, Sequence
from itertools import pairwise
from typing import Any

from django import forms
from django.core.exceptions import ValidationError
from django.http import QueryDict

from tournaments.brackets.models import Band, Tournament
from tournaments.brackets.models.marking import LONGEST_BAND_NAME
from tournaments.brackets.models.tournament import HIGHEST_MARK
from tournaments.players.names import HOUSE
from tournaments.submissions.models import Bot
from tournaments.submissions.references import find_rival

MOST_BANDS = 10
FEWEST_ROWS, SPARE_ROWS = 4, 2  # on the page
COLUMNS = ["name", "mark", "rival", "percent"]

Row = Mapping[str, Any]


class BandForm(forms.Form):
    name = forms.CharField(max_length=LONGEST_BAND_NAME)
    mark = forms.FloatField(min_value=0, max_value=HIGHEST_MARK)
    rival = forms.CharField()
    score = forms.FloatField(
        min_value=0, max_value=1, error_messages={"max_value": "It is from 0 to 1, such as 0.55."}
    )

    def band(self, game: str) -> Band:
        return Band(**self.cleaned_data | {"rival": find_rival(game, self.cleaned_data["rival"])})


class PercentBandForm(BandForm):
    """A row of the page, which has the score in percent."""

    score = forms.FloatField(min_value=0, max_value=100)

    def clean_score(self) -> float:
        percent: float = self.cleaned_data["score"]
        if 0 < percent < 1:
            raise ValidationError("Give it in percent, such as 55.")
        return round(percent / 100, 6)


class BandsWidget(forms.Widget):
    template_name = "brackets/marking/bands_widget.html"

    def value_from_datadict(self, data: Mapping[str, Any], files: Any, name: str) -> list[Row]:
        if not isinstance(data, QueryDict):
            return list(data.get(name) or [])
        columns = [data.getlist(f"band_{column}") for column in COLUMNS]
        rows = [dict(zip(COLUMNS, cells, strict=True)) for cells in zip(*columns, strict=False)]
        return [row for row in rows if any(row.values())]

    def get_context(self, name: str, value: Any, attrs: Any) -> dict[str, Any]:
        rows = list(value or [])
        spare = min(max(FEWEST_ROWS - len(rows), SPARE_ROWS), MOST_BANDS - len(rows))
        rivals = Bot.objects.filter(owner__username=HOUSE, retired=False).order_by("name")
        games: dict[str, list[str]] = {}
        for rival, game in rivals.values_list("name", "game"):
            games.setdefault(rival, []).append(game)
        for row in rows:  # one that is retired stays chosen
            games.setdefault(row["rival"], [])
        return {"rows": rows + [{}] * spare, "rivals": [each for each in games.items() if each[0]]}


def rows_of(tournament: Tournament) -> list[Row]:
    return [
        {"name": band.name, "mark": f"{band.mark:g}", "rival": band.rival.name}
        | {"percent": f"{100 * band.score:g}"}
        for band in tournament.bands.select_related("rival")
    ]


def read_bands(rows: Sequence[Row], game: str) -> list[Band]:
    """The rows as unsaved bands. Raises ValidationError."""
    if len(rows) > MOST_BANDS:
        raise ValidationError(f"A gauntlet has at most {MOST_BANDS} bands.")
    bands = []
    for position, row in enumerate(rows):
        is_percent = "percent" in row
        form = PercentBandForm({**row, "score": row["percent"]}) if is_percent else BandForm(row)
        if not form.is_valid():
            field, errors = next(iter(form.errors.items()))
            raise ValidationError(f"The {field} of band {position + 1}: {errors[0]}")
        bands.append(form.band(game))
        bands[-1].position = position
    _require_rising(bands)
    return bands


def _require_rising(bands: list[Band]) -> None:
    if len({band.name.casefold() for band in bands}) < len(bands):
        raise ValidationError("Each band needs a name of its own.")
    for lower, higher in pairwise(bands):
        if higher.mark <= lower.mark:
            raise ValidationError(
                f"List the bands lowest first: {higher} must have a higher mark than {lower}."
            )
    below: dict[Bot, Band] = {}
    for band in bands:
        if (lower_band := below.get(band.rival)) and band.score <= lower_band.score:
            raise ValidationError(
                f"Nobody could get {lower_band}, as {band} asks for no more against {band.rival}."
            )
        below[band.rival] = band


def store_bands(tournament: Tournament, bands: Sequence[Band]) -> None:
    tournament.bands.all().delete()
    for band in bands:
        band.pk, band.tournament = None, tournament
    Band.objects.bulk_create(bands)
