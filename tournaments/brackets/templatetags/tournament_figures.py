"""How a tournament's points, durations, times and matches are written."""

from datetime import datetime

from django import template
from django.utils.html import format_html

from engine.scheduling.durations import in_words
from tournaments.brackets.models import Tournament
from tournaments.brackets.reports.fixture import Fixture
from tournaments.brackets.reports.report import TournamentReport
from tournaments.matches.models import Match
from tournaments.players.models import Visitor

register = template.Library()
register.filter("duration", in_words)


@register.filter
def points(value: float | None) -> str:
    return "–" if value is None else f"{round(value, 2):g}"


@register.filter
def local_to(moment: datetime, tournament: Tournament) -> str:
    text = f"{moment.astimezone(tournament.zone):%-d %b %Y, %H:%M %Z}"
    return format_html('<time datetime="{}">{}</time>', moment.isoformat(), text)


@register.simple_tag
def fixture_of(match: Match, visitor: Visitor) -> Fixture | None:
    """How its tournament counts a match. None while nobody has left, which saves reading it all."""
    tournament = match.tournament
    if not tournament or not tournament.entrants.exclude(withdrawn_in=None, disqualified_in=None):
        return None
    matches = TournamentReport(tournament, visitor, held=True).matches
    return next((fixture for fixture in matches if fixture.match_id == match.pk), None)
