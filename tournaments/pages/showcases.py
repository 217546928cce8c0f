"""Each game with its leaders, for the home page."""

from dataclasses import dataclass

from arena_game import GAMES
from arena_game.contract import Game
from tournaments.ladders.leaderboard import Entry, leaderboard
from tournaments.ladders.models import Ladder, LadderStatus

LEADERS = 5
LADDERS = 4


@dataclass(frozen=True)
class Showcase:
    game: Game
    ladders: list[Ladder]
    leaders: list[Entry]  # of the first ladder alone, so that more ladders cost no more queries


def showcases() -> list[Showcase]:
    open_first = sorted(Ladder.objects.all(), key=lambda one: one.status == LadderStatus.CLOSED)
    return [
        _showcase(game, [ladder for ladder in open_first if ladder.game == game.slug])
        for game in GAMES.values()
    ]


def _showcase(game: Game, ladders: list[Ladder]) -> Showcase:
    return Showcase(game, ladders[:LADDERS], leaderboard(ladders[0])[:LEADERS] if ladders else [])
