"""What fits on one screen that is read from the back of a room."""

from dataclasses import dataclass

from tournaments.brackets.board import Board, Row
from tournaments.brackets.drawing import Drawing, draw
from tournaments.brackets.fixture import Fixture

TALLEST_BRACKET = 820  # in the drawing's units: a double elimination of 16
MOST_ROWS = 36
MOST_ROWS_OF_GROUPS = 24  # their headings take room
MOST_MATCHES = 32


@dataclass(frozen=True)
class Screen:
    """One of its three parts is filled."""

    bracket: Drawing | None = None
    matches: list[Fixture] | None = None
    groups: dict[str, list[Row]] | None = None
    left_out: int = 0


def screen_for(board: Board) -> Screen:
    if board.is_in_league:
        most = max(
            2, (MOST_ROWS if len(board.groups) == 1 else MOST_ROWS_OF_GROUPS) // len(board.groups)
        )
        groups = {name: rows[:most] for name, rows in board.groups.items()}
        return Screen(groups=groups, left_out=len(board.entrants) - sum(map(len, groups.values())))
    # A large bracket sheds its early rounds, but never the one that is on show.
    for from_round in range(1, max(1, board.round) + 1):
        bracket = draw(board, from_round)
        if bracket and bracket.height <= TALLEST_BRACKET:
            return Screen(bracket=bracket)
    matches = [fixture for fixture in board.rounds.get(board.round, []) if fixture.match_id]
    return Screen(matches=matches[:MOST_MATCHES], left_out=max(0, len(matches) - MOST_MATCHES))
