"""Telling an author that a version was rejected. Call these in the verdict's transaction."""

from tournaments.notices.telling import tell_owner, withdraw
from tournaments.submissions.models import Version


def tell_verdict(version: Version, *, rejected: bool) -> None:
    """Only a bot's newest verdict is news, so it replaces the notice of an earlier one."""
    if rejected:
        _tell(version, "was rejected")
    else:
        withdraw(_topic(version))


def tell_it_stopped_building(version: Version) -> None:
    _tell(version, "no longer builds, and was rejected")


def _tell(version: Version, what: str) -> None:
    text = f"Version {version.number} of your bot {version.bot.name} {what}."
    tell_owner(version.bot.owner_id, _topic(version), text, version.get_absolute_url())


def _topic(version: Version) -> str:
    return f"verdict {version.bot_id}"
