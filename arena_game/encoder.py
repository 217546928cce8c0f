"""The base class of a game's encoder.py, which turns views into numbers. See docs/encoders.md."""

from abc import ABC, abstractmethod
from collections.abc import Collection, Iterable, Sequence
from typing import Any


class Encoder(ABC):
    """Describes one game, at one table size, to a program that learns.

    It is given only what a seat is sent, so it cannot tell a secret, and it works inside a bot.
    """

    bounds: tuple[float, float] = (-1, 1)  # the least and the most of every number

    def __init__(self, players: int) -> None:
        self.players = players

    @abstractmethod
    def actions(self) -> Iterable[str]:
        """Every action that can ever be legal. An action's number is its place in this list."""

    @abstractmethod
    def observe(self, view: Any, events: Sequence[Any]) -> Collection[float]:
        """Numbers that describe what a seat knows. There must always be as many."""

    def listed_as(self, action: str, seat: int) -> str:
        """The name in `actions` of this seat's action.

        With it, actions can count seats from the mover's own. Equivalent actions may share a name.
        """
        return action
