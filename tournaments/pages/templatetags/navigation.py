"""The sections of the site, for the header of every page."""

from typing import NamedTuple

from django import template
from django.urls import reverse

from tournaments.players.sight import current_sight
from tournaments.spaces.addresses import without_space
from tournaments.spaces.watch_link import WATCHED

register = template.Library()

# Each title, with the name of its first page and how the addresses of its pages begin.
SECTIONS = {
    "Leaderboards": ("ladders", ("/ladders/", "/new-ladder/", "/corrections/", "/bots/")),
    "Tournaments": ("tournaments", ("/tournaments/",)),
    "Matches": ("matches", ("/matches/",)),
    "Play": ("play", ("/play/",)),
    "Manual": ("manual", ("/docs/", "/tools/", "/api/")),
}


class Section(NamedTuple):
    title: str
    address: str
    is_current: bool


@register.simple_tag
def site_sections(path: str) -> list[Section]:
    return [
        Section(title, reverse(first_page), without_space(path).startswith(beginnings))
        for title, (first_page, beginnings) in SECTIONS.items()
        if first_page in WATCHED or not current_sight().is_watching
    ]
