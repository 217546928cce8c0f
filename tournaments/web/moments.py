"""Dates and time zones in forms."""

from datetime import datetime
from functools import cache
from zoneinfo import available_timezones

from django import forms
from django.core.exceptions import ValidationError

YEARS = range(2000, 3000)


@cache
def time_zones() -> list[tuple[str, str]]:
    return [(zone, zone.replace("_", " ")) for zone in sorted(available_timezones())]


class MomentField(forms.DateTimeField):
    widget = forms.DateTimeInput({"type": "datetime-local"}, format="%Y-%m-%dT%H:%M")

    def validate(self, value: datetime | None) -> None:
        """Refuse a time at the ends of the calendar, where it cannot be put into another zone."""
        super().validate(value)
        if value and value.year not in YEARS:
            raise ValidationError(f"Give a year from {YEARS[0]} to {YEARS[-1]}.")
