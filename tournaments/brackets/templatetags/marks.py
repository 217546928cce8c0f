"""How marks and least scores are written."""

from django import template

register = template.Library()


@register.filter
def mark(value: float | None) -> str:
    return "–" if value is None else f"{value:.2f}".rstrip("0").rstrip(".")


@register.filter
def least_score(share: float) -> str:
    return f"{100 * share:g}%"
