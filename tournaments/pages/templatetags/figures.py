"""How numbers are written on every page."""

from django import template

register = template.Library()


@register.filter
def percent(share: float | None, decimals: int = 0) -> str:
    return "–" if share is None else f"{share:.{decimals}%}"


@register.filter
def signed(change: float) -> str:
    return f"{change:+z.1f}".replace("-", "−")
