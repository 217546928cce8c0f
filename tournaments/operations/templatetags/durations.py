from datetime import timedelta

from django import template

register = template.Library()

UNITS = [("d", 86400), ("h", 3600), ("min", 60), ("s", 1)]


@register.filter
def briefly(duration: timedelta) -> str:
    """A duration in the largest unit of which it has two. Django's `timesince` has no seconds."""
    seconds = int(duration.total_seconds())
    unit, size = next(((unit, size) for unit, size in UNITS if seconds >= 2 * size), UNITS[-1])
    return f"{seconds // size} {unit}"
