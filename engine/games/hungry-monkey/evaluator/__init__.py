"""Measures luck in Hungry Monkey. `arena fit-evaluator hungry-monkey` makes its weights."""

import random
from collections.abc import Iterator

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
from .features import features_by_seat, two_seat_features
from .positions import MOVER, RANK, SEAT_BYTES, TABLE_BYTES


class HungryMonkeyFeatures(Features):
    styles = ("any",)  # the network tells styles apart by the seats' habits
    plans = (
        Plan({2: 105_000}, hidden=(96, 32), passes=1.5, trace=0.65),
        Plan({3: 3_000, 4: 20_000, 5: 1_000, 6: 1_000}, hidden=(48, 24), passes=1.5, trace=0.65),
    )
    game: HungryMonkey

    def chance_events(self, record: GameRecord) -> ChanceEvents:
        return events_of(self.game.replay(record.players, record.chance), record.actions)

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
        from .practice import practice_game  # it loads house:expert, which measuring does not need

        return (practice_game(self.game, players, rng) for _ in range(count))
