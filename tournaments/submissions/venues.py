"""What uploads must know of the places where bots play, whose apps build on this one.

Such an app answers by subclassing `Venue` in a module named `venue`.
"""

from collections.abc import Iterable
from functools import cache

from django.utils.module_loading import autodiscover_modules

from engine.referee import Limits
from tournaments.players.models import Player


class Venue:
    def limits(self, game: str) -> Iterable[Limits]:
        """Those under which a version that is uploaded now may come to play."""
        return ()

    def needed_versions(self, owner: Player) -> Iterable[int]:
        """The ids of the player's versions whose source it cannot do without."""
        return ()


@cache
def _venues() -> list[Venue]:
    autodiscover_modules("venue")
    return [venue() for venue in Venue.__subclasses__()]


def open_limits(game: str) -> list[Limits]:
    return [limits for venue in _venues() for limits in venue.limits(game)]


def needed_versions(owner: Player) -> set[int]:
    return {version for venue in _venues() for version in venue.needed_versions(owner)}
