"""What this app must ask and tell the places where bots play, whose apps build on it.

Such an app answers by subclassing `Venue` in a module named `venue`.
"""

from collections import defaultdict
from collections.abc import Iterable
from functools import cache

from django.utils.module_loading import autodiscover_modules

from engine.referee import Limits
from tournaments.players.models import Player
from tournaments.submissions.models import Bot, Version


class Venue:
    def limits(self, game: str) -> Iterable[Limits]:
        """Those under which a version that is uploaded now may come to play."""
        return ()

    def needed_versions(self, owner: Player) -> Iterable[int]:
        """The ids of the player's versions whose source it cannot do without."""
        return ()

    def entries(self, owner: Player) -> Iterable[tuple[Bot, str]]:
        """The player's bots that are entered for something yet to start, each with its name."""
        return ()

    def has_disqualified(self, version: Version) -> bool:
        """Whether staff have barred it from all play."""
        return False

    def withdraw(self, bot: Bot) -> None:
        """From all that `entries` names."""

    def drop(self, version: Version) -> None:
        """It had passed its check, and has just been rejected. Wherever it stays, it forfeits."""


@cache
def _venues() -> list[Venue]:
    autodiscover_modules("venue")
    return [venue() for venue in Venue.__subclasses__()]


def open_limits(game: str) -> list[Limits]:
    return [limits for venue in _venues() for limits in venue.limits(game)]


def needed_versions(owner: Player) -> set[int]:
    return {version for venue in _venues() for version in venue.needed_versions(owner)}


def entries(owner: Player) -> defaultdict[Bot, list[str]]:
    names = defaultdict(list)
    for venue in _venues():
        for bot, name in venue.entries(owner):
            names[bot].append(name)
    return names


def is_disqualified(version: Version) -> bool:
    return any(venue.has_disqualified(version) for venue in _venues())


def withdraw_bot(bot: Bot) -> None:
    """Not in a transaction, as each venue takes its own locks. Nor is `drop_version`."""
    for venue in _venues():
        venue.withdraw(bot)


def drop_version(version: Version) -> None:
    for venue in _venues():
        venue.drop(version)
