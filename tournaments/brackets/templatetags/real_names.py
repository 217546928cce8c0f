from django import template

from tournaments.brackets.reports.marks import Marks
from tournaments.players.models import Player

register = template.Library()


@register.filter
def real_name_of(marks: Marks | None, player: Player) -> str:
    """Only staff's pages have `marks`, so on any other page this is empty."""
    return marks.of(player).real_name if marks else ""
