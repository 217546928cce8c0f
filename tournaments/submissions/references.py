"""Reference bots: an organiser's own rivals for a class.

They belong to the house, so they outlast whoever uploaded them and count against nobody's limits.
"""

from django.core.exceptions import ValidationError
from django.db import transaction

from tournaments.games.known import open_games
from tournaments.players.accounts import house_player
from tournaments.players.models import Player
from tournaments.players.names import HOUSE, split_bot_name
from tournaments.spaces import rules
from tournaments.submissions import hooks
from tournaments.submissions.checks import share_house_pass
from tournaments.submissions.models import Bot, Version, VersionStatus
from tournaments.submissions.uploads import store


def find_rival(game: str, text: str) -> Bot:
    """The house or reference bot that is named as house:NAME, as NAME or as ORGANISER/NAME."""
    owner, name = split_bot_name(text, HOUSE)
    bots = Bot.objects.named(HOUSE, name).filter(game=game, retired=False).select_related("owner")
    if owner != HOUSE:
        uploader = Player.objects.people().filter(username__iexact=owner).first()
        is_organiser = uploader and rules.SET_UP.allows(uploader)
        bots = bots.filter(is_reference=True) if is_organiser else bots.none()
    if not (bot := bots.first()):
        raise ValidationError(f"This game has no house or reference bot {text!r:.90}.")
    return bot


def choose(bot: Bot, *, on_ladders: bool | None, watchable: bool | None) -> None:
    """Change what members see of a reference bot. None leaves a choice as it is."""
    if not bot.is_reference:
        raise ValidationError(f"{bot} is not a reference bot.")
    chosen = {"on_ladders": on_ladders, "watchable": watchable}
    Bot.objects.filter(pk=bot.pk).update(**{k: v for k, v in chosen.items() if v is not None})
    bot.refresh_from_db(fields=list(chosen))
    hooks.announce_change(bot)


def versions_to_copy() -> list[Version]:
    """The active version of each reference bot whose game is open."""
    active = Version.objects.filter(bot__is_reference=True, status=VersionStatus.ACTIVE)
    return list(
        active.filter(bot__game__in=open_games()).select_related("bot", "source").order_by("pk")
    )


@transaction.atomic
def copy_into_this_space(version: Version) -> None:
    """Make a reference bot from another space's, with the same choices and this one version."""
    old = version.bot
    bot = Bot(game=old.game, name=old.name, is_reference=True)
    bot.on_ladders, bot.watchable = old.on_ladders, old.watchable
    share_house_pass(store(house_player(), bot, version.source.unpacked()))
