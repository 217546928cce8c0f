"""What the viewer is given. All of it is plain data, for `msgspec.json.encode`."""

from collections.abc import Sequence
from typing import Any

import msgspec

from engine.records import FaultMark

Board = dict[str, Any]  # a game's scene and its drawing agree on the keys


class Flight(msgspec.Struct, frozen=True, array_like=True):
    """Pieces that travel together, a zone a beat. A zone named twice running makes them wait."""

    pieces: Sequence[str]
    path: Sequence[str]


class Choice(msgspec.Struct, frozen=True):
    """One way for a person to make an action: by picking these targets on the board, in order.

    With no picks it is a button.
    """

    action: str
    label: str
    picks: Sequence[str] = ()


class Result(msgspec.Struct, frozen=True):
    ranks: list[int]  # by seat, faults included
    scores: Sequence[float] | None
    text: str
    by_points: bool  # whether the scores count, and not only the ranks


class Frame(msgspec.Struct, frozen=True):
    """The position after `index` actions, and the action that led to it."""

    index: int
    board: Board
    mover: int | None  # None before the first action
    action: str | None  # as this perspective saw it
    text: str
    flights: Sequence[Flight]
    to_move: int | None  # None at the end
    legal: Sequence[str]  # empty if they are too many to list
    legal_count: int  # 0 in a seat's frames while a rival is to move
    choices: Sequence[Choice]  # only for a person who is to move
    prompt: str  # says how to pick among the choices
    faults: Sequence[FaultMark]  # all so far
    notice: str  # tells of new faults, and of a drawing that failed
    result: Result | None


class Replay(msgspec.Struct, frozen=True):
    """A whole game from one perspective."""

    game: str
    players: int
    bots: list[str] | None
    seat: int | None  # whose knowledge the frames hold; None for everything
    has_secrets: bool  # if not, every perspective shows the same board
    frames: list[Frame]
