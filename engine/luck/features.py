"""What a game supplies, so that its luck can be measured and its networks fitted."""

import random
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Sequence
from functools import cache
from typing import Any, NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from arena_game import Game
from engine.records import GameRecord
from engine.scoring import finishes, halves

Floats = NDArray[np.floating[Any]]
Ints = NDArray[np.integer[Any]]
Positions = NDArray[Any]  # one position for each index of the first axis, in the game's own form
Habits = Any  # what is known of one bot's way of playing, in the game's own form
# Gives [position, seat, rival]: how far the seat should end ahead of the rival, from −1 to 1.
Values = Callable[[Positions], Floats]

NOT_FINITE = "The game's evaluator gave a feature that is not a finite number."


class ChanceEvents(NamedTuple):
    """The chance events of a game in their order, each with all that could have come of it."""

    positions: Positions  # by outcome: the position that it leads to
    odds: Floats  # by outcome: its probability, given all that any seat has seen before
    sizes: Ints  # by event: how many of the outcomes are its own
    came: Ints  # by event: which of its own outcomes came, from 0
    at: Ints  # by event: how many actions had been chosen before it

    @classmethod
    def joined(cls, games: Sequence[Self]) -> Self:
        """The events of several games, one game after another."""
        return cls(*map(np.concatenate, zip(*games, strict=True)))

    @property
    def starts(self) -> Ints:
        """By event, the index of its first outcome."""
        return np.cumsum(self.sizes) - self.sizes


class Plan(NamedTuple):
    """One network, and the games on which to fit it."""

    games: dict[int, int]  # how many at each table size that it serves, over all styles
    hidden: tuple[int, ...] = (64, 32)  # the widths of its hidden layers
    passes: float = 4  # how often an average position is learnt from
    trace: float = 0.95  # the λ of TD(λ), from one chance event to the next
    rate: float = 0.003  # of learning, at first; it falls to 0 by the last round
    rounds: int = 200  # of play and then learning, at most
    batch: int = 400  # the most games in one call of `practise`


class Features(ABC):
    """Describes a game's chance events and positions. Each call is about one table size.

    Only wrong chance events can bias a score. Poor features just leave more of the luck in it.

    `features` and `settled` number the seats from the seat to move, which is 0, and list the pairs
    of seats as (0, 1), (0, 2) … (1, 2) …
    """

    styles: tuple[str, ...]  # the ways in which `practise` can play; each gives one control
    shares: tuple[float, ...] = ()  # of the games, by style; with none, they are equal
    plans: tuple[Plan, ...]

    def __init__(self, game: Game) -> None:
        self.game = game

    @abstractmethod
    def chance_events(self, record: GameRecord) -> ChanceEvents:
        """The chance events of a whole game. None may be chosen, or left out, by hindsight."""

    def choices(self, record: GameRecord) -> Sequence[Any]:
        """By seat, what a game shows of its way of playing, in any form that `habits` takes."""
        return [None] * record.players

    def habits(self, choices: Sequence[Any], players: int) -> Habits:
        """A bot's habits, from its `choices` in each of some earlier games. There may be none."""
        return None

    def chance_events_given(self, record: GameRecord, habits: Sequence[Habits]) -> ChanceEvents:
        """As `chance_events`, with each seat's habits in the positions, if the game uses them."""
        return self.chance_events(record)

    @abstractmethod
    def movers(self, positions: Positions, players: int) -> Ints:
        """By position, the seat to move."""

    @abstractmethod
    def features(self, positions: Positions, players: int) -> Floats:
        """[position, pair, feature], or [position, seat, feature] if `by_seat` says so."""

    def by_seat(self, players: int) -> bool:
        """Whether the network gives each seat a strength, and not each pair a lead."""
        return False

    def settled(self, positions: Positions, players: int) -> Floats | None:
        """[position, pair]: its value from −1 to 1 where that is known exactly, and else NaN."""
        return None

    def look_ahead(
        self, positions: Positions, players: int, values: Callable[[Positions], Floats]
    ) -> Floats:
        """[position, style, seat, rival]: the values by which chance events are judged.

        `values` gives the network's own, which a game may improve by search. No position's value
        may depend on which other positions are given.
        """
        return values(positions)

    @abstractmethod
    def practise(
        self, players: int, style: str, count: int, rng: random.Random, values: Values
    ) -> Iterable[tuple[GameRecord, ChanceEvents]]:
        """Play `count` games to learn from, with no chance but that of `rng`.

        `values` is the network so far, for this style. It is quick only on many positions at once.
        A game's first events may be left out, as when one beginning is given several endings.
        """

    def test_games(
        self, players: int, style: str, count: int, rng: random.Random, values: Values
    ) -> Iterable[GameRecord]:
        """Games on which to test a network. Write it if practice games share their beginnings."""
        return (record for record, _ in self.practise(players, style, count, rng, values))


@cache
def pairs(players: int) -> tuple[Ints, Ints]:
    """The first seats of all the pairs, and their second seats."""
    first, second = np.triu_indices(players, 1)
    return first, second


def result_of(game: Game, record: GameRecord) -> Floats:
    """[seat, rival]: how far the seat ended ahead by the rules alone, from −1 to 1."""
    seats = finishes(record.ranks, record.scores, (), game.points_at(record.players))
    return np.array([[halves(own, rival) - 1 for rival in seats] for own in seats], np.float32)
