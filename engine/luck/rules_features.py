"""The Features of a game that is written with Rules, whose author writes only one function."""

import random
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import Any

import numpy as np

from arena_game import Rules
from arena_game.chance_sources import ChanceSource, RecordedChance, Weights
from arena_game.rules_answers import new_position, weights_of
from arena_game.rules_game import RulesGame
from arena_game.rules_state import RulesState, copy_of
from engine.luck.features import (
    ChanceEvents,
    Features,
    Floats,
    Ints,
    Plan,
    Positions,
    Values,
    pairs,
    result_of,
)
from engine.records import GameRecord

GAMES = 20_000  # to fit on at two seats; a larger table has more pairs to learn from in each
RANDOM_MOVES = {"careful": 0.03, "careless": 0.3}  # the share of each style's moves
MOST_TRIED = 12  # of the legal actions, when choosing one


class RulesFeatures(Features):
    """A position is the author's own object, with all its secrets."""

    styles = tuple(RANDOM_MOVES)
    game: RulesGame

    def __init__(self, game: RulesGame, describe: Callable[[Any, int, int], Sequence[float]]):
        super().__init__(game)
        self._describe = describe
        self.plans = tuple(Plan({size: GAMES // (size - 1)}) for size in game.table_sizes)

    def chance_events(self, record: GameRecord) -> ChanceEvents:
        return self._events_of(record, with_every_move=False)

    def _events_of(self, record: GameRecord, with_every_move: bool) -> ChanceEvents:
        position = new_position(self.game.rules, record.players)
        watcher = _Watcher(position, record.chance)
        state = RulesState(self.game, position, watcher).begin()
        for action in record.actions:
            watcher.chosen += 1
            drawn = len(state.chance)
            state.apply(action)
            if with_every_move and len(state.chance) == drawn:
                watcher.note_position()
        return watcher.events()

    def movers(self, positions: Positions, players: int) -> Ints:
        return np.array([position.seat for position in positions])

    def features(self, positions: Positions, players: int) -> Floats:
        offsets = np.transpose(pairs(players)).tolist()
        rows = [
            self._describe(each, (each.seat + first) % players, (each.seat + second) % players)
            for each in positions
            for first, second in offsets
        ]
        return np.array(rows, np.float32).reshape(len(positions), len(offsets), -1)

    def settled(self, positions: Positions, players: int) -> Floats:
        first, second = pairs(players)
        values = np.full((len(positions), len(first)), np.nan, np.float32)
        for row, position in enumerate(positions):
            if _has_ended(position):
                state = RulesState(self.game, position, RecordedChance(())).begin()
                leads = result_of(self.game, GameRecord.of(self.game, state))
                values[row] = np.roll(leads, (-position.seat,) * 2, (0, 1))[first, second]
        return values

    def practise(
        self, players: int, style: str, count: int, rng: random.Random, values: Values
    ) -> Iterator[tuple[GameRecord, ChanceEvents]]:
        """Positions that no chance leads to are learnt too, since moves are judged by them."""
        for record in self.test_games(players, style, count, rng, values):
            yield record, self._events_of(record, with_every_move=True)

    def test_games(
        self, players: int, style: str, count: int, rng: random.Random, values: Values
    ) -> list[GameRecord]:
        """Each seat takes the action that the network likes best, or now and then any."""
        playing = states = [self.game.deal(players, rng.randbytes(32)) for _ in range(count)]
        while playing := [state for state in playing if not state.over]:
            options = [_options(state, RANDOM_MOVES[style], rng) for state in playing]
            for state, action in zip(playing, _best(playing, options, values), strict=True):
                state.apply(action)
        return [GameRecord.of(self.game, state) for state in states]


class _Watcher:
    """A record's chance, which notes all that could have come at each draw from it."""

    def __init__(self, position: Rules, chance: Sequence[str]) -> None:
        self.chosen = 0  # actions so far
        self._position = position
        self._source: ChanceSource = RecordedChance(chance)
        self._positions: list[Rules] = []
        self._odds: list[float] = []
        self._events: list[tuple[int, int, int]] = []

    def draw(self, label: str, weights: Weights) -> tuple[str, ChanceSource]:
        came, self._source = self._source.draw(label, weights)
        self._positions += _outcomes_of(self._position, weights)
        self._odds += _odds(weights)
        self._events.append((len(weights), list(weights).index(came), self.chosen))
        return came, self

    def note_position(self) -> None:
        """Add the position as it stands, as an event with one outcome."""
        self._positions.append(copy_of(self._position))
        self._odds.append(1)
        self._events.append((1, 0, self.chosen))

    def events(self) -> ChanceEvents:
        by_event = np.array(self._events, int).reshape(-1, 3).T
        return ChanceEvents(array_of(self._positions), np.array(self._odds), *by_event)


def _options(state: RulesState, random_moves: float, rng: random.Random) -> list[str]:
    legal = state.legal_actions()
    return rng.sample(legal, 1 if rng.random() < random_moves else min(len(legal), MOST_TRIED))


def _best(states: list[RulesState], options: list[list[str]], values: Values) -> list[str]:
    """For each state the option that leads to the best position, over the chance that is next."""
    positions: list[Rules] = []
    notes: list[tuple[int, int, int, float]] = []
    for number, (state, actions) in enumerate(zip(states, options, strict=True)):
        for option, action in enumerate(actions if len(actions) > 1 else ()):
            outcomes, chances = outcomes_of_action(state.position, action)
            positions += outcomes
            notes += [(number, option, state.seat, chance) for chance in chances]
    tried = np.arange(MOST_TRIED) < np.array([len(each) for each in options])[:, None]
    worth = np.where(tried, 0, -np.inf)
    if positions:
        numbers, chosen, seats, odds = map(np.array, zip(*notes, strict=True))
        leads = values(array_of(positions))[np.arange(len(seats)), seats].sum(axis=1)
        np.add.at(worth, (numbers, chosen), odds * leads)
    return [each[best] for each, best in zip(options, worth.argmax(axis=1), strict=True)]


def outcomes_of_action(position: Rules, action: str) -> tuple[list[Rules], list[float]]:
    """The positions that an action leads to, over the chance that is next, and their odds."""
    after = copy_of(position)
    after.apply(action)
    weights = {} if _has_ended(after) else weights_of(after)
    return (list(_outcomes_of(after, weights)), _odds(weights)) if weights else ([after], [1.0])


def _has_ended(position: Rules) -> bool:
    return position.over or position.winner is not None


def _odds(weights: Weights) -> list[float]:
    total = sum(weights.values())
    return [weight / total for weight in weights.values()]


def _outcomes_of(position: Rules, outcomes: Iterable[str]) -> Iterator[Rules]:
    for outcome in outcomes:
        after = copy_of(position)
        after.apply_chance(outcome)
        yield after


def array_of(positions: Sequence[Rules]) -> Positions:
    return np.fromiter(positions, object, len(positions))
