"""How close a game was."""

from collections.abc import Sequence

from arena_game import GAMES, Game
from engine.records import GameRecord


def margin_of(record: GameRecord) -> float | None:
    """How far the runner-up was from winning, by the rules alone. None if the game cannot say."""
    game = GAMES[record.game]
    margin = game.margin(record.players, record.chance, record.actions)
    scores = points_in(game, record.scores)
    if margin is not None or not scores:
        return margin
    *_, second, first = sorted(scores)
    return first - second


def points_in(game: Game, scores: Sequence[float] | None) -> Sequence[float] | None:
    """A game's scores, unless they only say who won, as OpenSpiel's do in a game of ranks."""
    return None if scores and game.openspiel and not game.points_at(len(scores)) else scores
