"""Measures luck in Hungry Monkey. `arena fit-evaluator hungry-monkey` makes its weights."""

import random
from collections.abc import Callable, Iterator, Sequence

import numpy as np

from engine.luck.features import (
    ChanceEvents,
    Features,
    Floats,
    Ints,
    Plan,
    Positions,
    Values,
    pairs,
)
from engine.records import GameRecord

from ..rules import HungryMonkey
from .chance import events_of
from .endings.learning import Choice, choices_in, likeliest_way
from .endings.looking_ahead import values_ahead, with_ways
from .features import features_by_seat, two_seat_features
from .positions import MOVER, RANK, SEAT_BYTES, TABLE_BYTES


class HungryMonkeyFeatures(Features):
    styles = ("any",)  # the network tells styles apart by the seats' habits
    plans = (
        Plan({2: 320_000}, hidden=(208, 80, 32), passes=1.5, trace=0.55),
        Plan({3: 6_000, 4: 54_000, 5: 1_500, 6: 1_500}, hidden=(144, 48), passes=1, trace=0.6),
    )
    game: HungryMonkey

    def chance_events(self, record: GameRecord) -> ChanceEvents:
        return events_of(self.game.replay(record.players, record.chance), record.actions)

    def choices(self, record: GameRecord) -> list[list[Choice]]:
        return choices_in(self.game.replay(record.players, record.chance), record.actions)

    def habits(self, choices: Sequence[list[Choice]], players: int) -> Ints:
        return likeliest_way([choice for game in choices for choice in game], players)

    def chance_events_given(self, record: GameRecord, habits: Sequence[Ints]) -> ChanceEvents:
        events = self.chance_events(record)
        return events._replace(positions=with_ways(events.positions, habits))

    def look_ahead(
        self, positions: Positions, players: int, values: Callable[[Positions], Floats]
    ) -> Floats:
        return values_ahead(positions, players, values)

    def movers(self, positions: Positions, players: int) -> Ints:
        return positions[:, MOVER].astype(int)

    def by_seat(self, players: int) -> bool:
        return players > 2

    def features(self, positions: Positions, players: int) -> Floats:
        if self.by_seat(players):
            return features_by_seat(positions, players)
        return two_seat_features(positions)

    def settled(self, positions: Positions, players: int) -> Floats:
        """A seat that is out has beaten all that are still playing."""
        ranks = positions[:, TABLE_BYTES + RANK :: SEAT_BYTES].astype(np.float32)
        ranks[ranks == 0] = players + 1
        first, second = (ranks[:, seats] for seats in pairs(players))
        return np.where(np.minimum(first, second) > players, np.nan, np.sign(second - first))

    def practise(
        self, players: int, style: str, count: int, rng: random.Random, values: Values
    ) -> Iterator[tuple[GameRecord, ChanceEvents]]:
        from .practice import practice_games  # it loads house:expert, which measuring does not need

        return practice_games(self.game, players, count, rng)

    def test_games(
        self, players: int, style: str, count: int, rng: random.Random, values: Values
    ) -> Iterator[GameRecord]:
        from .practice import whole_game

        return (whole_game(self.game, players, rng) for _ in range(count))
