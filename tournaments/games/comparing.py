"""How a host's games differ from the server's."""

from collections.abc import Iterable, Mapping

from tournaments.games.models import KnownGame

CURE = "Install the same game folders on every host, and start each again."


def differences(digests: Mapping[str, str], known: Iterable[KnownGame]) -> list[str]:
    """A sentence for each game of the server that a host with these digests cannot play."""
    return [
        f"It has other rules for {game} than the server."
        if game.slug in digests
        else f"It does not have {game}."
        for game in known
        if game.installed and digests.get(game.slug) != game.digest
    ]
