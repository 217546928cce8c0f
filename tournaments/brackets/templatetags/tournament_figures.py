"""How a tournament's points, durations and times are written."""

from datetime import datetime

from django import template
from django.utils.html import format_html

from tournaments.brackets.models import Tournament

register = template.Library()

UNITS = [("days", 86_400), ("hours", 3600), ("minutes", 60)]


@register.filter
def points(value: float | None) -> str:
    return "–" if value is None else f"{round(value, 2):g}"


@register.filter
def duration(seconds: float) -> str:
    for unit, length in UNITS:
        if seconds >= 1.5 * length:
            return f"{seconds / length:.0f} {unit}"
    return f"{max(2, seconds):.0f} seconds"


@register.filter
def local_to(moment: datetime, tournament: Tournament) -> str:
    text = f"{moment.astimezone(tournament.zone):%-d %b %Y, %H:%M %Z}"
    return format_html('<time datetime="{}">{}</time>', moment.isoformat(), text)
