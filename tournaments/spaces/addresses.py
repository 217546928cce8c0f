"""The addresses of a space: the first space's, with `spaces/SLUG/` put in."""

import re
from dataclasses import dataclass
from functools import cached_property
from importlib import import_module

from django.conf import settings
from django.urls import URLResolver

SLUG = "[a-z0-9][a-z0-9-]*"
IN_A_SPACE = re.compile(r"(?:/api/v1)?/spaces/(?P<slug>[^/]+)/")


@dataclass(frozen=True)
class SpaceURLs:
    """The URLconf of one space. Django keeps one resolver for all that are equal."""

    slug: str

    @cached_property
    def urlpatterns(self) -> list[URLResolver]:
        patterns: list[URLResolver]
        patterns = import_module(settings.ROOT_URLCONF).patterns(f"spaces/{self.slug}/")
        return patterns


@dataclass(frozen=True)
class ServerURLs:
    """A URLconf of only the addresses that need no space."""

    @cached_property
    def urlpatterns(self) -> list[URLResolver]:
        patterns: list[URLResolver] = import_module(settings.ROOT_URLCONF).needing_no_space
        return patterns


def without_space(path: str) -> str:
    """The address of the same page in the first space."""
    return re.sub(r"\A/spaces/[^/]+/", "/", path)


def slug_in(path: str) -> str | None:
    """The space that an address names. None stands for the first."""
    found = IN_A_SPACE.match(path)
    return found["slug"] if found else None
