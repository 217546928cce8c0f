"""Hiding the names in a stored sentence, such as a correction and its reason."""

import re

from tournaments.players.sight import EVERYTHING, current_sight, seeing
from tournaments.spaces import rules
from tournaments.submissions.models import Bot

HIDDEN = "(name hidden)"  # an alias here would tell whose it is, if the name is a common word
NAME = r"[A-Za-z0-9](?:[A-Za-z0-9._-]*[A-Za-z0-9_-])?"  # without a sentence's full stop
PERSON_OR_BOT = re.compile(rf"({NAME})(/{NAME})?")


def mask_names(text: str) -> str:
    """The text with an alias for each hidden `owner/name`, and without hidden usernames."""
    memo = current_sight().memo
    if "replacements" not in memo:
        memo["replacements"] = _replacements()
    replacements: dict[str, str] = memo["replacements"]

    def masked(found: re.Match[str]) -> str:
        # The owner alone is tried too, as a bot may have been renamed since.
        return replacements.get(found[0].lower()) or replacements.get(found[1].lower(), found[0])

    return PERSON_OR_BOT.sub(masked, text)


def _replacements() -> dict[str, str]:
    sight, replacements = current_sight(), {}
    for player_id, username in rules.members().values_list("pk", "username"):
        if sight.aliases_for(player_id):
            replacements[username.lower()] = HIDDEN
    for bot in Bot.objects.select_related("owner"):
        with seeing(EVERYTHING):
            owner, name = str(bot.owner), str(bot)
        if str(bot) != name:
            replacements[owner.lower().rstrip(".")] = HIDDEN
            replacements[name.lower().rstrip(".")] = str(bot)
    return replacements
