"""What every game offers to the referee: a fixed Game, and the mutable State of one playing."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping, Sequence
from typing import ClassVar, Self

View = Mapping[str, object]
Event = Mapping[str, object]


class RulesError(ValueError):
    """Something was asked that the rules do not allow."""


class IllegalActionError(RulesError):
    """The action is not among the legal ones."""


class State(ABC):
    """One game in progress. It holds the hidden cards too, so bots get only views and events."""

    players: int
    seat: int  # the seat to move
    over: bool
    actions: list[str]  # every action so far
    chance: list[str]  # what a record needs, besides the actions, to replay the game

    @abstractmethod
    def legal_actions(self) -> Sequence[str]:
        """Every action open to the seat to move; none once the game is over."""

    @abstractmethod
    def apply(self, action: str) -> None:
        """Make a move, or raise IllegalActionError and change nothing."""

    @abstractmethod
    def copy(self) -> Self:
        """A game that goes its own way from here, with the same chance to come."""

    @abstractmethod
    def view(self, seat: int) -> View:
        """The position as this seat knows it. Later moves do not change the view."""

    def glance(self, seat: int) -> View:
        """The view, to be read before the next move. A game may spare itself the copying."""
        return self.view(seat)

    @abstractmethod
    def events(self, seat: int, since: int = 0) -> Sequence[Event]:
        """One event for each action from index `since` on, as this seat saw it."""

    @abstractmethod
    def ranks(self) -> list[int]:
        """Competition ranks (1, 2, 2, 4) by seat, once the game is over."""

    def scores(self) -> list[int] | None:
        """Points by seat, in a game that counts them."""
        return None


Sampler = Callable[[], State]


class Game(ABC):
    """The rules of one game."""

    slug: ClassVar[str]
    title: ClassVar[str]
    summary: ClassVar[str]  # one sentence for a newcomer
    table_sizes: ClassVar[range] = range(2, 7)

    @abstractmethod
    def deal(self, players: int, seed: bytes) -> State:
        """Start a game whose chance all derives from `seed` (32 bytes)."""

    @abstractmethod
    def replay(self, players: int, chance: Sequence[str]) -> State:
        """Start a game with the chance of a record. Impossible chance raises RulesError."""

    @abstractmethod
    def sampler(self, view: View, events: Sequence[Event]) -> Sampler:
        """A maker of states that agree with the view and all the events of the seat to move.

        The `random` module decides what that seat cannot know.
        """

    def check_table_size(self, players: int) -> None:
        """Raise RulesError unless the game can be played with this many seats."""
        if players not in self.table_sizes:
            fewest, most = self.table_sizes[0], self.table_sizes[-1]
            raise RulesError(f"{self.title} is for {fewest} to {most} seats, not {players}.")
