"""The games on the home page, of which the busiest have their leaders shown."""

from collections.abc import Mapping
from dataclasses import dataclass

from django.db.models import Count

from arena_game import GAMES, Game
from tournaments.games.models import KnownGame
from tournaments.ladders.leaderboard import Entry, leaderboard
from tournaments.ladders.models import Ladder
from tournaments.players.names import HOUSE
from tournaments.submissions.models import Bot

WITH_LEADERS = 4  # games: two rows of the page
LEADERS = 5
LADDERS = 4


@dataclass(frozen=True)
class Showcase:
    game: Game
    ladders: list[Ladder]

    @property
    def leaders(self) -> list[Entry]:
        """Of the first ladder alone, so that more ladders cost no more queries."""
        return leaderboard(self.ladders[0])[:LEADERS] if self.ladders else []


def showcases(known: Mapping[str, KnownGame]) -> tuple[list[Showcase], list[Showcase]]:
    """The open games whose leaders are shown, and the others."""
    slugs = [slug for slug, game in known.items() if game.is_open and game.is_here]
    if len(slugs) > WITH_LEADERS:
        playing = Bot.objects.filter(retired=False).exclude(owner__username=HOUSE)
        bots = dict(playing.values_list("game").annotate(Count("pk")))
        slugs.sort(key=lambda slug: -bots.get(slug, 0))
    ladders = sorted(Ladder.objects.all(), key=lambda ladder: ladder.listing_order(known))
    shown = [
        Showcase(GAMES[slug], [ladder for ladder in ladders if ladder.game == slug][:LADDERS])
        for slug in slugs
    ]
    return shown[:WITH_LEADERS], sorted(shown[WITH_LEADERS:], key=lambda each: each.game.slug)
