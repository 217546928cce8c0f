"""How long things will take."""

from django import template

from engine.scheduling.durations import in_words
from tournaments.ladders.outlook import Outlook
from tournaments.matches.models import Match

register = template.Library()
register.filter("duration", in_words)


@register.filter
def seconds_left(match: Match) -> float | None:
    return Outlook().match_seconds(match)
