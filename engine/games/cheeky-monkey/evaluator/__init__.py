"""Cheeky Monkey's evaluator. `arena fit-evaluator cheeky-monkey` makes its weights."""

import random
from collections.abc import Callable, Iterator, Sequence

import numpy as np

from engine.luck.features import ChanceEvents, Features, Floats, Ints, Plan, Positions, Values
from engine.records import GameRecord

from .choices import SHAPE, choices_in, with_policies
from .describing import describe
from .players import FOR_POINTS, STYLES
from .positions import MOVER
from .practice import practice_games
from .search import improved

LARGER_TABLES = {3: 12_000, 4: 50_000, 5: 2400, 6: 1800}
ENDINGS = 0.8  # their share of the practice games, since the end is the hardest part to judge


class CheekyMonkeyFeatures(Features):
    styles = STYLES
    shares = (11, 1)
    plans = (
        Plan({2: 200_000}, (96, 48), passes=2.5, trace=0.97, rate=0.002, rounds=100, batch=2000),
        Plan(LARGER_TABLES, (96, 48), passes=1.2, trace=0.97, rate=0.002, rounds=70, batch=2000),
    )

    def chance_events(self, record: GameRecord) -> ChanceEvents:
        return self.chance_events_given(record, [self.habits([], record.players)] * record.players)

    def choices(self, record: GameRecord) -> list[Ints]:
        return list(choices_in(record).misses.sum(axis=0))

    def habits(self, choices: Sequence[Ints], players: int) -> Ints:
        return sum(choices, np.zeros(SHAPE, int))

    def chance_events_given(self, record: GameRecord, habits: Sequence[Ints]) -> ChanceEvents:
        return with_policies(choices_in(record), np.array(habits))

    def look_ahead(
        self, positions: Positions, players: int, values: Callable[[Positions], Floats]
    ) -> Floats:
        found, style = values(positions), STYLES.index(FOR_POINTS)
        found[:, style] = improved(positions, found[:, style], lambda rows: values(rows)[:, style])
        return found

    def movers(self, positions: Positions, players: int) -> Ints:
        return positions[:, MOVER]

    def features(self, positions: Positions, players: int) -> Floats:
        return describe(positions, players)

    def practise(
        self, players: int, style: str, count: int, rng: random.Random, values: Values
    ) -> Iterator[tuple[GameRecord, ChanceEvents]]:
        endings = int(count * ENDINGS)
        for game in practice_games(players, style, count - endings, endings, rng, values):
            yield GameRecord.of(self.game, game.state), game.events()

    def test_games(
        self, players: int, style: str, count: int, rng: random.Random, values: Values
    ) -> list[GameRecord]:
        games = practice_games(players, style, count, 0, rng, values)
        return [GameRecord.of(self.game, game.state) for game in games]
