"""The space that the running code works in, which filters its queries and gives its addresses."""

from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from enum import Enum, auto
from functools import cached_property

from django.urls import get_urlconf, set_urlconf

from tournaments.spaces.models.space import FIRST_SPACE_ID, Space


class NoSpaceError(RuntimeError):
    """Code that needs a space ran outside `within`."""


class _Outside(Enum):
    NOWHERE = auto()
    EVERYWHERE = auto()


class _Inside:
    """A space whose row is read when it is first needed."""

    def __init__(self, space: Space | int) -> None:
        if isinstance(space, int):
            self.space_id = space
        else:
            self.space_id, self.space = space.pk, space

    @cached_property
    def space(self) -> Space:
        return Space.objects.get(pk=self.space_id)


_current: ContextVar[_Inside | _Outside] = ContextVar("space", default=_Outside.NOWHERE)


@contextmanager
def _at(place: _Inside | _Outside, urlconf: object = None) -> Iterator[None]:
    earlier, earlier_urlconf = _current.get(), get_urlconf()
    _current.set(place)
    set_urlconf(urlconf)  # type: ignore[arg-type]
    try:
        yield
    finally:
        _current.set(earlier)
        set_urlconf(earlier_urlconf)


@contextmanager
def within(space: Space | int) -> Iterator[None]:
    """Work in one space: queries see only its rows, new rows are its, and so are addresses."""
    inside = _Inside(space)
    with _at(inside, None if inside.space_id == FIRST_SPACE_ID else inside.space.urlconf):
        yield


@contextmanager
def everywhere() -> Iterator[None]:
    """Let queries see the rows of all spaces, for work that is the whole server's."""
    with _at(_Outside.EVERYWHERE):
        yield


@contextmanager
def nowhere() -> Iterator[None]:
    """Leave any space, so that a query which names none fails."""
    with _at(_Outside.NOWHERE):
        yield


def is_everywhere() -> bool:
    return _current.get() is _Outside.EVERYWHERE


def is_within(space_id: int) -> bool:
    place = _current.get()
    return isinstance(place, _Inside) and place.space_id == space_id


def current_space() -> Space:
    return _inside().space


def offers(game: str) -> bool:
    """Whether the current space offers a game. Outside any space, all are offered."""
    place = _current.get()
    return isinstance(place, _Outside) or place.space.offers(game)


def current_space_id() -> int:
    """The current space's id, with no query. Migrations name this function."""
    return _inside().space_id


def _inside() -> _Inside:
    place = _current.get()
    if isinstance(place, _Outside):
        raise NoSpaceError("Use `within(space)`, or `everywhere()` to read the rows of all spaces.")
    return place
