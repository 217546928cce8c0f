"""What a finished game is worth to a program that learns."""

from arena_game import Game, State
from engine.scoring import finishes, game_scores


def rewards(game: Game, state: State) -> list[float]:
    """Each seat's game score, as the arena counts it, stretched to run from −1 to 1."""
    result = finishes(state.ranks(), state.scores(), (), game.points_at(state.players))
    return [2 * score - 1 for score in game_scores(result)]
