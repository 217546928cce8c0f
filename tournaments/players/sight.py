"""What the reader of the running request may see of other people: their names and their results.

`spaces/privacy.py` works it out for each request. Any other code, such as a worker's, sees all.
"""

from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING, Any

from django.db.models import Q

from tournaments.players.aliases import Aliases
from tournaments.players.names import HOUSE

if TYPE_CHECKING:
    from tournaments.players.models import Player


@dataclass(frozen=True)
class Sight:
    aliases: Aliases | None = None  # the space's, if it uses them, whoever reads
    hides_names: bool = False
    hides_results: bool = False
    own: frozenset[int] = frozenset()  # the ids of the owners of whom nothing is hidden
    teammates: frozenset[int] = frozenset()  # whose names are not hidden either
    is_watching: bool = False  # by a watch link, and no member
    memo: dict[str, Any] = field(default_factory=dict, init=False, compare=False)

    @property
    def label(self) -> str:
        """The same for all readers who see the same of other people. It is for caches' keys."""
        return f"{'aliases' * self.hides_names}{'+own' * self.hides_results}"

    def of_the_public(self) -> "Sight":
        """The sight of a screen that many people read, on which nobody is the reader."""
        nobody = frozenset[int]()
        return replace(self, hides_names=self.aliases is not None, own=nobody, teammates=nobody)

    def aliases_for(self, owner_id: int | None) -> Aliases | None:
        """The aliases, if they stand in for this owner's names."""
        is_known = owner_id is None or owner_id in self.own or owner_id in self.teammates
        return self.aliases if self.hides_names and not is_known else None

    def shows_results_of(self, owner: "Player") -> bool:
        return not self.hides_results or owner.pk in self.own or owner.is_house

    def results_filter(self, owner: str) -> Q:
        """`shows_results_of` for a query. `owner` is the path to a bot's owner."""
        if not self.hides_results:
            return Q()
        return Q(**{f"{owner}__in": self.own}) | Q(**{f"{owner}__username": HOUSE})


EVERYTHING = Sight()

_current = ContextVar("sight", default=EVERYTHING)


def current_sight() -> Sight:
    return _current.get()


@contextmanager
def seeing(sight: Sight) -> Iterator[None]:
    """Read with this sight. Text that is stored for others is written `seeing(EVERYTHING)`."""
    token = _current.set(sight)
    try:
        yield
    finally:
        _current.reset(token)


def alias_beside(named: object) -> str | None:
    """What others see in place of `str(named)`. None if the reader sees the same as they do."""
    if not current_sight().aliases:
        return None
    with seeing(current_sight().of_the_public()):
        alias = str(named)
    return alias if alias != str(named) else None
