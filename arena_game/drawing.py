"""What `draw(view)` in a game's scene.py can return, besides plain data.

A colour is any that CSS knows, such as "red" or "#2a7350". A `click` is the action that a person
makes by clicking there, while that action is legal.
"""

from collections.abc import Sequence
from dataclasses import KW_ONLY, dataclass


@dataclass(frozen=True)
class Cell:
    """One square of a Grid. Cells with the same `click` act together, as a column does."""

    text: str = ""
    _: KW_ONLY
    piece: str | None = None  # the colour of a round piece, with the text on it
    colour: str | None = None  # of the square
    click: str | None = None


@dataclass(frozen=True)
class Grid:
    """A board, with its top row first. Text or a number can stand for a Cell, and None is empty."""

    rows: Sequence[Sequence[Cell | str | float | None]]
    _: KW_ONLY
    colour: str | None = None  # of the squares that have none of their own
    row_labels: Sequence[str | int] = ()
    column_labels: Sequence[str | int] = ()
    seat_colours: Sequence[str] = ()  # of each seat's pieces, shown beside its name


@dataclass(frozen=True)
class Card:
    """A card with this text on it. With None, it lies face down."""

    text: str | None
    _: KW_ONLY
    colour: str | None = None  # of the text
    click: str | None = None


@dataclass(frozen=True)
class Svg:
    """A picture, as the text of an <svg> element. It can run no script and fetch nothing."""

    markup: str
    description: str = "The position"  # for people who cannot see it
