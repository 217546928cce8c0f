from django import template

from tournaments.brackets.reports.marks import Marks
from tournaments.players.models import Player

register = template.Library()


@register.filter
def real_name_of(marks: Marks | None, player: Player) -> str:
    """A player's real name, or a team's members. It is empty on a page that has no `marks`."""
    if marks and player.is_team:
        return ", ".join(one.real_name or one.player.public_name for one in marks.behind(player))
    return marks.of(player).real_name if marks else ""


@register.filter
def full_name_of(marks: Marks, player: Player) -> str:
    """A player's real name and username."""
    return str(marks.of(player).entry)
