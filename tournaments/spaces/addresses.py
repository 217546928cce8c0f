"""The addresses of a space: the first space's, with `spaces/SLUG/` put in."""

import re
from dataclasses import dataclass
from functools import cached_property
from importlib import import_module

from django.conf import settings
from django.urls import URLResolver, is_valid_path

SLUG = "[a-z0-9][a-z0-9-]*"
IN_A_SPACE = re.compile(r"(?:/api/v1)?/spaces/(?P<slug>[^/]+)/")


@dataclass(frozen=True)
class SpaceURLs:
    """The URLconf of one space. Django keeps one resolver for all that are equal."""

    slug: str

    @cached_property
    def urlpatterns(self) -> list[URLResolver]:
        return list(import_module(settings.ROOT_URLCONF).patterns(f"spaces/{self.slug}/"))


@dataclass(frozen=True)
class _ServerURLs:
    @cached_property
    def urlpatterns(self) -> list[URLResolver]:
        return list(import_module(settings.ROOT_URLCONF).needing_no_space)


def needs_no_space(path: str) -> bool:
    """Whether an address is the server's own, such as that of signing in."""
    return bool(is_valid_path(path, _ServerURLs()))  # type: ignore[arg-type]


def without_space(path: str) -> str:
    """The address of the same page in the first space."""
    return re.sub(r"\A/spaces/[^/]+/", "/", path)


def slug_in(path: str) -> str | None:
    """The space that an address names. None stands for the first."""
    found = IN_A_SPACE.match(path)
    return found["slug"] if found else None
