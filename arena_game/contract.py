"""What every game offers to the referee: a fixed Game, and the mutable State of a game in play."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping, Sequence
from functools import cached_property
from typing import TYPE_CHECKING, Self

if TYPE_CHECKING:
    from pathlib import Path

View = Mapping[str, object]
Event = Mapping[str, object]

FEWEST_SEATS, MOST_SEATS = 2, 6
TABLE_SIZES = range(FEWEST_SEATS, MOST_SEATS + 1)
HIDDEN = "?"  # stands in an event for an action that the seat did not see


class RulesError(ValueError):
    """Something was asked that the rules do not allow."""


class IllegalActionError(RulesError):
    """The action is not among the legal ones."""


class GameError(Exception):
    """A game's own code failed, which is no bot's fault. Any traceback follows the first line."""

    @classmethod
    def of(cls, error: Exception) -> "GameError":
        """The GameError for an exception that came out of a game's code."""
        if isinstance(error, GameError):
            return cls(*error.args)  # a new one, or `raise ... from error` would be its own cause
        summary = f"{type(error).__name__}: {error}".splitlines()[0]
        return cls(f"The game's own code failed with {summary}\n{own_traceback(error)}")


def own_traceback(error: Exception) -> str:
    """The traceback from its first line in a game's folder, or all of it if it has none."""
    from traceback import format_exception

    trace = error.__traceback__
    while trace and not trace.tb_frame.f_globals.get("__name__", "").startswith("arena_games."):
        trace = trace.tb_next
    if not (trace or isinstance(error, SyntaxError)):  # that names its own file and line
        trace = error.__traceback__
    return "".join(format_exception(type(error), error, trace)).rstrip()


class GameFolderError(Exception):
    """A game cannot be loaded. The message names its folder and the cause."""

    @classmethod
    def of(cls, folder: object, reason: str) -> Self:
        return cls(f"The game in {folder} cannot be used: {reason}")


class State(ABC):
    """One game in progress. It holds the hidden cards too, so bots get only views and events."""

    players: int
    seat: int  # the seat to move
    over: bool
    capped: bool = False  # whether the move cap ended it; then scores decide, or all seats tie
    actions: list[str]  # every action so far
    chance: list[str]  # what a record needs, besides the actions, to replay the game
    opening: Sequence[str] = ()  # moves made by lot: they are in `chance`, and not in `actions`

    @abstractmethod
    def legal_actions(self) -> Sequence[str]:
        """Every action open to the seat to move; none once the game is over."""

    @abstractmethod
    def apply(self, action: str) -> None:
        """Make a move, or raise IllegalActionError and change nothing."""

    @abstractmethod
    def copy(self) -> Self:
        """An independent copy, with the same chance to come."""

    @abstractmethod
    def view(self, seat: int) -> View:
        """The position as this seat knows it. Later moves do not change the view."""

    def uncopied_view(self, seat: int) -> View:
        """The view, which may share the state's own lists. Read it before the next move."""
        return self.view(seat)

    @abstractmethod
    def events(self, seat: int, since: int = 0) -> Sequence[Event]:
        """One event for each action from index `since` on, as this seat saw it.

        Each has the mover's `seat` and the `action`, which may be HIDDEN.
        """

    @abstractmethod
    def ranks(self) -> list[int]:
        """Competition ranks (1, 2, 2, 4) by seat, once the game is over."""

    def scores(self) -> list[float] | None:
        """Points by seat, in a game that counts them. More is better."""
        return None


Sampler = Callable[[], State]


class Game(ABC):
    """The rules of one game. Its folder sets the attributes, once `__init__` has run."""

    slug: str
    folder: "Path"  # not in a bot's sandbox
    digest: str  # of what decides its play: the rules' files, and some keys of game.toml

    # The keys of game.toml, with their defaults. `title`, `ladders` and `anchor` are below.
    summary: str = ""  # one sentence for a newcomer
    table_sizes: tuple[int, ...] = (2,)  # the key `seats`, in rising order
    move_ms: int = 20
    reserve_ms: int = 500
    memory_mb: int = 512
    deals: int = 25
    move_cap: int = 5000
    points: tuple[float, float] | None = None  # the least and the most; None if ranks decide
    openspiel: str | None = None

    has_secrets: bool = True  # whether one seat can know what another does not
    margin_unit: str = "point"  # what a margin counts, in the singular

    @cached_property
    def title(self) -> str:
        return self.slug.replace("-", " ").replace("_", " ").title()

    @cached_property
    def ladders(self) -> tuple[int, ...]:
        """The table sizes of its first ladders."""
        return tuple(size for size in self.table_sizes if size in (self.table_sizes[0], 4))

    @cached_property
    def anchor(self) -> str:
        """The house bot that fixes the scale of ratings."""
        return "search" if self.can_sample else "random"

    @cached_property
    def can_sample(self) -> bool:
        """Whether `sampler` works."""
        return type(self).sampler is not Game.sampler

    def points_at(self, players: int) -> tuple[float, float] | None:
        """The least and the most that a seat can score at this table size. None if ranks decide."""
        return self.points

    def margin(self, players: int, chance: Sequence[str], actions: Sequence[str]) -> int | None:
        """How far the runner-up was from winning this game. With None, any scores tell it."""
        return None

    @abstractmethod
    def deal(self, players: int, seed: bytes) -> State:
        """Start a game whose chance all derives from `seed` (32 bytes)."""

    @abstractmethod
    def replay(self, players: int, chance: Sequence[str]) -> State:
        """Start a game with the chance of a record. Impossible chance raises RulesError."""

    def sampler(self, view: View, events: Sequence[Event]) -> Sampler:
        """A maker of states that agree with the view and all the events of the seat to move.

        The `random` module decides what that seat cannot know.
        """
        raise RulesError(f"The states of {self.title} cannot be sampled.")

    def rules_text(self) -> str:
        """Its rules page in Markdown, for when its folder has no README.md."""
        return f"# {self.title}\n\n{self.summary}\n\nIt is for {self.sizes_in_words} seats."

    def check_table_size(self, players: int) -> None:
        """Raise RulesError unless the game can be played with this many seats."""
        if players not in self.table_sizes:
            raise RulesError(f"{self.title} is for {self.sizes_in_words} seats, not {players}.")

    @property
    def sizes_in_words(self) -> str:
        """Its table sizes, as "2", "2 or 4" or "2 to 6"."""
        *others, most = self.table_sizes
        if len(others) > 1 and len(others) == most - others[0]:
            return f"{others[0]} to {most}"
        return f"{', '.join(map(str, others))} or {most}" if others else str(most)
