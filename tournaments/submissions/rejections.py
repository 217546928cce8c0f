"""Telling an author that a version was rejected. Call these in the verdict's transaction."""

from tournaments.notices.models import Kind
from tournaments.notices.telling import tell, tell_owner, withdraw
from tournaments.spaces import rules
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
    bot, topic, path = version.bot, _topic(version), version.get_absolute_url()
    text = f"Version {version.number} of your bot {bot.name} {what}."
    if bot.is_reference:
        withdraw(topic)
        tell(rules.organisers(), Kind.BOT, topic, text, path)
    else:
        tell_owner(bot.owner_id, topic, text, path)


def _topic(version: Version) -> str:
    return f"verdict {version.bot_id}"
