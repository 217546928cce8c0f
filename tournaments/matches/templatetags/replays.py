from django import template

from tournaments.matches.addresses import fault_address, move_address
from tournaments.matches.grid import Cell, mean_points

register = template.Library()
register.simple_tag(fault_address)
register.simple_tag(move_address)
register.filter("rank_of", Cell.rank_of)
register.filter("points_of", Cell.points_of)
register.filter("luck_of", Cell.luck_of)
register.filter("mean_points", mean_points)


@register.filter
def hundredths(luck: float) -> str:
    """Luck with its sign, where 100 is a whole game."""
    return f"{100 * luck:+z.0f}".replace("-", "−").replace("+0", "0")
