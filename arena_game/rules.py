"""The base class with which a game's author writes only the rules. See docs/writing-a-game.md."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Mapping, Sequence
from typing import Any, ClassVar

from .contract import HIDDEN
from .openings import TURNS


class Rules(ABC):
    """One position of a game, kept in attributes of your own choice, and how it can change.

    The arena copies it, checks each action, draws the chance and keeps the history. Actions and
    outcomes of chance are strings.
    """

    has_secrets: ClassVar[bool] = True  # with False, every seat sees all that happens
    opening_turns: ClassVar[int] = TURNS  # random turns for each seat, in a game with no chance

    players: int  # the number of seats
    seat: int = 0  # the seat to move
    winner: int | None = None  # set it to end the game with one winner
    over: bool = False  # set it to end the game by `scores`, or else in a tie
    _announced: Mapping[str, object] | None = None  # until the arena puts it in an event

    def __init__(self, players: int) -> None:
        self.players = players
        self.start()

    @abstractmethod
    def start(self) -> None:
        """Set up the position."""

    @abstractmethod
    def legal_actions(self) -> Iterable[str]:
        """The actions open to the seat to move. There must be at least one."""

    @abstractmethod
    def apply(self, action: str) -> None:
        """Make a legal action. The same seat moves again, unless you change `seat`."""

    def scores(self) -> Sequence[float] | None:
        """Points by seat as they stand, in a game that counts them. More is better."""
        return None

    def end_turn(self) -> None:
        """Give the move to the next seat."""
        self.seat = (self.seat + 1) % self.players

    # For a game with chance

    def chance_outcomes(self) -> Mapping[str, float] | Iterable[str] | None:
        """What chance may do next: a list of equally likely outcomes, or a dict of weights.

        With none, it is a seat's move.
        """
        return None

    def apply_chance(self, outcome: str) -> None:
        """Carry out the outcome that came up."""
        raise NotImplementedError("A game with `chance_outcomes` needs `apply_chance`.")

    def chance_label(self) -> str:
        """Names what chance decides next. The legs of a deal share the luck of each label."""
        return f"seat {self.seat}"

    # For a game with secrets. A seat learns nothing that these do not tell it.

    def view(self, seat: int) -> Mapping[str, object]:
        """What a seat knows of the position, as JSON data. With no secrets: your attributes."""
        if self.has_secrets:
            return {}
        return {
            name: value
            for name, value in vars(self).items()
            if name[0] != "_" and name not in ("winner", "over")
        }

    def action_seen_by(self, seat: int, action: str) -> str:
        """What another seat sees of the action about to be made: all, a part, or HIDDEN."""
        return HIDDEN

    def outcome_seen_by(self, seat: int, outcome: str) -> str:
        """What a seat sees of the outcome about to be applied: all, a part, or HIDDEN."""
        return HIDDEN

    def announce(self, **facts: object) -> None:
        """Tell every seat these facts, as keys of the event of the action being made."""
        from copy import deepcopy  # most bots never need it

        vars(self).setdefault("_announced", {}).update(deepcopy(facts))

    def guess(self, view: Any, events: Sequence[Any]) -> None:
        """Turn a new game into a position that fits the view and events of the seat to move.

        Choose what that seat cannot know with `random`. Bots that search need this.
        """
        raise NotImplementedError
