"""The base class of scenes, which say what the viewer shows and tells of a game."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from typing import Any, ClassVar

from engine.replay.frames import Board, Choice, Flight

NUMBER_WORDS = ("no", "a", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten")


class Scene(ABC):
    """Turns one game's views into boards, its events into words and its actions into choices.

    Only `whole_board` is ever given the state, so nothing else can give a secret away.
    """

    opening: ClassVar[str]  # the text of the first frame

    @abstractmethod
    def board(self, view: Any) -> Board:
        """The table as one seat knows it."""

    @abstractmethod
    def whole_board(self, state: Any) -> Board:
        """The table with nothing hidden."""

    @abstractmethod
    def tell(self, before: Board, event: Any, after: Board) -> tuple[str, list[Flight]]:
        """What the mover did, in words that follow "Seat 2", and the pieces that it moved."""

    @abstractmethod
    def choices(self, seat: int, action: str) -> Sequence[Choice]:
        """Every way in which a person can make this action."""

    @abstractmethod
    def prompt(self, legal: Sequence[str]) -> str:
        """A line of help for a person who has these actions."""


def counted(count: int, noun: str, plural: str = "") -> str:
    """A count of things in words, such as "an ant", "two ants" or "14 ants"."""
    if count == 1:
        return f"{'an' if noun[0] in 'aeiou' else 'a'} {noun}"
    number = NUMBER_WORDS[count] if count < len(NUMBER_WORDS) else count
    return f"{number} {plural or noun + 's'}"


def listed(phrases: Sequence[str]) -> str:
    """Phrases joined as a list, such as "a, b and c"."""
    return f"{', '.join(phrases[:-1])} and {phrases[-1]}" if len(phrases) > 1 else phrases[0]
