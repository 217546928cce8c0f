"""How close a game was."""

from arena_game import GAMES
from engine.records import GameRecord


def margin_of(record: GameRecord) -> float | None:
    """How far the runner-up was from winning, by the rules alone. None if the game cannot say."""
    margin = GAMES[record.game].margin(record.players, record.chance, record.actions)
    if margin is not None or not record.scores:
        return margin
    *_, second, first = sorted(record.scores)
    return first - second
