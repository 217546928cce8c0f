"""The luck that was taken out of a match, in whole numbers, as it is stored and downloaded."""

import zlib
from itertools import combinations
from typing import Self

import msgspec

from engine.scoring import DealHalves

UNIT = 2.0**-20  # of a half; a whole number of engine.scoring's grains, so sums are exact


class MatchLuck(msgspec.Struct, frozen=True):
    evaluator: str  # names the evaluator and the method that gave these figures
    # By deal, leg and pair of contenders (0 and 1, 0 and 2, …): what luck gave the pair's first.
    units: list[list[list[int]]]

    def by_deal(self) -> list[DealHalves]:
        """The halves to take off each deal."""
        return [_halves(list(map(sum, zip(*deal, strict=True))), len(deal)) for deal in self.units]

    def in_game(self, deal: int, leg: int) -> list[float]:
        """What luck added to each contender's score in one game."""
        seats = len(self.units[deal])
        return [sum(row) / (2 * seats - 2) for row in _halves(self.units[deal][leg], seats)]

    def encode(self) -> bytes:
        return zlib.compress(msgspec.msgpack.encode(self))

    @classmethod
    def decode(cls, data: bytes) -> Self:
        return msgspec.msgpack.decode(zlib.decompress(data), type=cls)


def _halves(by_pair: list[int], seats: int) -> DealHalves:
    halves = [[0.0] * seats for _ in range(seats)]
    for (first, second), units in zip(combinations(range(seats), 2), by_pair, strict=True):
        halves[first][second], halves[second][first] = units * UNIT, -units * UNIT
    return halves
