"""A game as arrays: the same for a training environment, for records, and inside a bot.

It needs numpy, so only code that encodes imports it.
"""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

from .catalogue import GAMES, import_part, subclass_in
from .contract import Event, Game, GameError, RulesError, State, View
from .encoder import Encoder

Observation = NDArray[np.float32]
Mask = NDArray[np.int8]  # the type that Gymnasium's `sample` takes
Choices = dict[int, str]  # the legal actions by their numbers

ENCODINGS_KEPT = 64


class NoEncoderError(RulesError):
    """The game cannot turn its views into numbers."""


class Encoding(ABC):
    """One game at one table size. An observation is flat, and an action is a number from 0."""

    size: int  # of an observation
    bounds: tuple[float, float]  # of each of its numbers
    action_count: int

    def __init__(self, game: Game, players: int) -> None:
        self.game = game
        self.players = players

    def __reduce__(self) -> tuple[object, ...]:
        """Libraries copy and pickle environments, and a Game may allow neither."""
        return encoding, (self.game.slug, self.players)

    @abstractmethod
    def observe(self, state: State, seat: int) -> Observation:
        """What a seat knows of a state."""

    @abstractmethod
    def choices(self, state: State) -> Choices:
        """The legal actions of the seat to move."""

    @abstractmethod
    def number(self, state: State, action: str) -> int:
        """The number of a legal action of the seat to move."""

    @abstractmethod
    def of_turn(
        self, seat: int, view: View, events: Sequence[Event], legal: Sequence[str]
    ) -> tuple[Observation, Choices]:
        """The same two, from what a bot is sent."""

    def mask(self, choices: Choices) -> Mask:
        """1 for each legal action, and 0 for every other."""
        mask = bytearray(self.action_count)
        for number in choices:
            mask[number] = 1
        return np.frombuffer(mask, np.int8)


class FolderEncoding(Encoding):
    """The encoding that a game's own encoder.py describes."""

    def __init__(self, game: Game, encoder: Encoder) -> None:
        super().__init__(game, encoder.players)
        self.encoder = encoder
        self.actions = list(encoder.actions())
        self.action_count = len(self.actions)
        self.bounds = encoder.bounds
        self._places = {name: number for number, name in enumerate(self.actions)}
        self._numbers: list[dict[str, int]] = [{} for _ in range(self.players)]  # by seat
        first = game.deal(self.players, bytes(32))
        self.size = np.array(encoder.observe(first.view(first.seat), [])).size

    def observe(self, state: State, seat: int) -> Observation:
        return self._observation(state.view(seat), state.events(seat))

    def choices(self, state: State) -> Choices:
        return self._choices(state.seat, state.legal_actions())

    def number(self, state: State, action: str) -> int:
        return self._number(action, state.seat)

    def of_turn(
        self, seat: int, view: View, events: Sequence[Event], legal: Sequence[str]
    ) -> tuple[Observation, Choices]:
        return self._observation(view, events), self._choices(seat, legal)

    def _number(self, action: str, seat: int) -> int:
        known = self._numbers[seat]
        if action not in known:
            name = self.encoder.listed_as(action, seat)
            if name not in self._places:
                raise GameError(f"The encoder's `actions` lack {name!r:.60}, which is legal.")
            known[action] = self._places[name]
        return known[action]

    def _observation(self, view: View, events: Sequence[Event]) -> Observation:
        numbers = np.array(self.encoder.observe(view, events), np.float32).ravel()
        if len(numbers) != self.size:
            raise GameError(
                f"The encoder's `observe` gave {len(numbers)} numbers, but {self.size} at the "
                "start of a game. It must always give as many."
            )
        return numbers

    def _choices(self, seat: int, legal: Sequence[str]) -> Choices:
        known = self._numbers[seat]
        try:
            return {known[action]: action for action in legal}
        except KeyError:
            return {self._number(action, seat): action for action in legal}


def encoding(game: str, players: int = 2) -> Encoding:
    """A game's encoding at a table size. Raises RulesError, with the reason, if there is none."""
    if game not in GAMES:
        raise RulesError(f"There is no game {game!r:.40}. Choose from: {', '.join(GAMES)}.")
    return encoding_of(GAMES[game], players)


@lru_cache(ENCODINGS_KEPT, typed=True)
def encoding_of(game: Game, players: int) -> Encoding:
    game.check_table_size(players)
    if module := import_part(game.slug, "encoder"):
        return FolderEncoding(game, subclass_in(game.slug, module, Encoder)(players))
    if game.openspiel:
        from .openspiel.encoding import SpielEncoding

        return SpielEncoding(game, players)
    raise NoEncoderError(
        f"{game.title} cannot turn its views into numbers, as its folder has no encoder.py. "
        "The manual's page on encoders shows how to write one."
    )
