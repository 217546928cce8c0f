"""Telling the failures of a game's own code from those of bots and of the host."""

from collections.abc import Iterator
from contextlib import contextmanager

from arena_game import Game, GameError
from engine.records import GameRecord


@contextmanager
def game_code() -> Iterator[None]:
    """Turn any exception into a GameError. Code that runs at every move uses a quicker `try`."""
    try:
        yield
    except GameError:
        raise
    except Exception as error:
        raise GameError.of(error) from error


def no_legal_action(game: Game, seat: int) -> GameError:
    return GameError(f"{game.title} is not over, but gives seat {seat} no legal action.")


def past_the_cap(game: Game) -> GameError:
    return GameError(f"{game.title} is not over after its move_cap of {game.move_cap:,} actions.")


def check_points(game: Game, record: GameRecord) -> None:
    """Raise GameError unless a game that is scored by points gave each seat some within bounds."""
    if bounds := game.points_at(record.players):
        least, most = bounds
        if sum(least <= points <= most for points in record.scores or ()) != record.players:
            raise GameError(
                f"{game.title} must give each seat from {least:g} to {most:g} points, "
                f"but gave {record.scores}."
            )
