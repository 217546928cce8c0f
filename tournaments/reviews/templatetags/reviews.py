"""The reviews' sections of other apps' pages. Each is empty for a visitor who has no review."""

from django import template
from django.template import RequestContext
from django.template.loader import render_to_string

from engine.rating.scale import Z_95
from engine.review.results import in_points
from tournaments.matches.models import Match
from tournaments.reviews.sections import game_section, version_section
from tournaments.reviews.subjects import (
    MatchGame,
    TableGame,
    VersionGames,
    may_review,
    sample_address,
)
from tournaments.spaces.current import current_space
from tournaments.submissions.models import Version
from tournaments.tables.models import Table

register = template.Library()
register.filter(in_points)


@register.filter
def in_signed_points(score: float) -> str:
    return f"{100 * score:+z.1f}".replace("-", "−")


@register.filter
def margin_in_points(error: float) -> str:
    """Half of the 95% interval that a standard error gives."""
    return in_points(Z_95 * error)


@register.simple_tag(takes_context=True)
def review_of_game(context: RequestContext, match: Match, deal: int, leg: int) -> str:
    subject = MatchGame(match, context.request.user, deal, leg)
    if not (subject.seats and current_space().offers_reviews):
        return ""
    return _drawn(context, "reviews/game.html", game_section(subject))


@register.simple_tag(takes_context=True)
def review_of_table(context: RequestContext, table: Table) -> str:
    if not current_space().offers_reviews:
        return ""
    return _drawn(context, "reviews/game.html", game_section(TableGame(table)))


@register.simple_tag(takes_context=True)
def review_of_version(context: RequestContext, version: Version | None, seats: int | None) -> str:
    visitor = context.request.user
    if not (version and current_space().offers_reviews and may_review(visitor, version.bot)):
        return ""
    page = sample_address(version, seats)
    values: dict[str, object] = {"version": version, "page": page, "poll": f"{page}&brief"}
    if "HX-Request" not in context.request.headers:  # a summary is too slow for every poll
        values |= version_section(VersionGames(version, visitor, seats))
    return _drawn(context, "reviews/bot.html", values)


def _drawn(context: RequestContext, name: str, values: dict[str, object]) -> str:
    return render_to_string(name, values | {"csrf_token": context.get("csrf_token")})
