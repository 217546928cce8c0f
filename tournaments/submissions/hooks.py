"""Hooks through which this app asks and tells the apps above it, in which bots play.

Such an app answers by subclassing `BotHooks` in a module named `bot_hooks`.
"""

from collections import defaultdict
from collections.abc import Iterable
from functools import cache

from django.utils.module_loading import autodiscover_modules

from engine.referee import Limits
from tournaments.players.models import Player
from tournaments.submissions.models import Bot, Version


class BotHooks:
    def limits(self, game: str) -> Iterable[Limits]:
        """The limits under which a version that is uploaded now may come to play."""
        return ()

    def needed_versions(self, owner: Player) -> Iterable[int]:
        """The ids of the player's versions whose source it cannot do without."""
        return ()

    def entries(self, owner: Player) -> Iterable[tuple[Bot, str]]:
        """The player's bots that are entered for something yet to start, each with its name."""
        return ()

    def closed_entries(self, bot: Bot) -> Iterable[str]:
        """Those of its `entries` for which it is too late to enter another bot."""
        return ()

    def why_not_retired(self, bot: Bot) -> str | None:
        """Why the bot may not be retired now."""
        return None

    def why_team_is_fixed(self, owner: Player) -> str | None:
        """Why players may not join or leave this team by themselves, or this player any team."""
        return None

    def has_disqualified(self, version: Version) -> bool:
        """Whether an organiser has barred it from all play."""
        return False

    def withdraw(self, bot: Bot) -> None:
        """Withdraw the bot from everything that `entries` names."""

    def follow_change(self, bot: Bot) -> None:
        """Follow at once a bot's retirement or its `on_ladders`, so that the next page agrees."""

    def drop(self, version: Version) -> None:
        """Take out a version that had passed its check and is now rejected.

        Where it stays, it forfeits.
        """


@cache
def _app_hooks() -> list[BotHooks]:
    autodiscover_modules("bot_hooks")
    return [hooks() for hooks in BotHooks.__subclasses__()]


def open_limits(game: str) -> list[Limits]:
    return [limits for hooks in _app_hooks() for limits in hooks.limits(game)]


def needed_versions(owner: Player) -> set[int]:
    return {version for hooks in _app_hooks() for version in hooks.needed_versions(owner)}


def entries(owner: Player) -> defaultdict[Bot, list[str]]:
    names = defaultdict(list)
    for hooks in _app_hooks():
        for bot, name in hooks.entries(owner):
            names[bot].append(name)
    return names


def closed_entries(bot: Bot) -> list[str]:
    return [name for hooks in _app_hooks() for name in hooks.closed_entries(bot)]


def why_not_retired(bot: Bot) -> str | None:
    return next(filter(None, (hooks.why_not_retired(bot) for hooks in _app_hooks())), None)


def why_team_is_fixed(owner: Player) -> str | None:
    return next(filter(None, (hooks.why_team_is_fixed(owner) for hooks in _app_hooks())), None)


def is_disqualified(version: Version) -> bool:
    return any(hooks.has_disqualified(version) for hooks in _app_hooks())


def announce_change(bot: Bot) -> None:
    for hooks in _app_hooks():
        hooks.follow_change(bot)


def withdraw_bot(bot: Bot) -> None:
    """Withdraw a bot in every app.

    Call neither this nor `drop_version` in a transaction, as each app takes its own locks.
    """
    for hooks in _app_hooks():
        hooks.withdraw(bot)


def drop_version(version: Version) -> None:
    for hooks in _app_hooks():
        hooks.drop(version)
