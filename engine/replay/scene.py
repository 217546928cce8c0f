"""What a game must supply to be watched and to be played by a person."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from functools import lru_cache
from typing import Any, ClassVar

from arena_game import Game, GameFolderError
from arena_game.catalogue import import_part, subclass_in
from engine.records import GameRecord
from engine.replay.frames import Board, Choice, Flight

NUMBER_WORDS = ("no", "a", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten")


class Scene(ABC):
    """Only `whole_board` is ever given the state, so nothing else can give a secret away."""

    opening: ClassVar[str]  # the text of the first frame
    margin_unit: ClassVar[str]  # in the singular

    @staticmethod
    @abstractmethod
    def margin(record: GameRecord) -> int:
        """How far the runner-up was from winning, by the rules alone."""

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


@lru_cache(256)
def scene_of(game: Game) -> type[Scene]:
    """The Scene in the game's scene.py."""
    module = import_part(game.slug, "scene")
    if module is None:
        raise GameFolderError.of(game.folder, "it has no scene.py.")
    return subclass_in(game.slug, module, Scene)


def counted(count: int, noun: str, plural: str = "") -> str:
    """Such as "an ant", "two ants" or "14 ants"."""
    if count == 1:
        return f"{'an' if noun[0] in 'aeiou' else 'a'} {noun}"
    number = NUMBER_WORDS[count] if count < len(NUMBER_WORDS) else count
    return f"{number} {plural or noun + 's'}"


def listed(phrases: Sequence[str]) -> str:
    """Such as "a, b and c"."""
    return f"{', '.join(phrases[:-1])} and {phrases[-1]}" if len(phrases) > 1 else phrases[0]
