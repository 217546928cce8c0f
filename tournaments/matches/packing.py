"""The stored form of a match's records: small, and quick to take one game from."""

import bz2
import zlib
from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import count
from typing import ClassVar, Self

import msgspec
from msgspec.structs import replace

from engine.records import FaultMark, GameRecord, decode_record
from engine.replay.camera import SCENES

GAMES_PER_BLOCK = 150  # so that a replay of a long match unpacks little


class Outcome(msgspec.Struct, frozen=True, array_like=True):
    """What a match's page needs of one game. Ranks are by seat and by the rules alone."""

    deal: int
    leg: int
    ranks: list[int]
    margin: int
    faults: list[FaultMark]

    @classmethod
    def of(cls, record: GameRecord) -> Self:
        assert record.deal is not None
        assert record.leg is not None
        margin = SCENES[record.game].margin(record)
        return cls(record.deal, record.leg, record.ranks, margin, record.faults or [])


class Block(msgspec.Struct, frozen=True, array_like=True):
    """Games are a few words in ever new orders. As numbers they pack tightly, and very quickly."""

    words: list[str]
    games: list[tuple[GameRecord, list[int], list[int]]]  # with its chance and actions apart

    @classmethod
    def of(cls, records: Sequence[GameRecord]) -> Self:
        numbers = defaultdict[str, int](count().__next__)
        games = [
            (
                replace(record, chance=[], actions=[]),
                [numbers[word] for word in record.chance],
                [numbers[word] for word in record.actions],
            )
            for record in records
        ]
        return cls(list(numbers), games)

    def records(self) -> list[GameRecord]:
        words = self.words
        return [
            replace(rest, chance=[words[n] for n in chance], actions=[words[n] for n in actions])
            for rest, chance, actions in self.games
        ]


class PackedRecords(msgspec.Struct, frozen=True, array_like=True):
    FORMAT: ClassVar[int] = 2  # the first byte

    summary: bytes
    blocks: list[bytes]

    @staticmethod
    def of(records: Sequence[GameRecord]) -> "PackedRecords":
        summary = msgspec.json.encode([Outcome.of(record) for record in records])
        starts = range(0, len(records), GAMES_PER_BLOCK)
        blocks = (Block.of(records[start : start + GAMES_PER_BLOCK]) for start in starts)
        packed = [zlib.compress(msgspec.msgpack.encode(block)) for block in blocks]
        return PackedRecords(bz2.compress(summary), packed)

    @staticmethod
    def decode(data: bytes) -> "PackedRecords":
        for kind in PackedRecords, PackedLines:
            if data[0] == kind.FORMAT:
                return msgspec.msgpack.decode(data[1:], type=kind)
        raise ValueError(f"The records are stored in format {data[0]}, which is unknown.")

    def encode(self) -> bytes:
        return bytes([self.FORMAT]) + msgspec.msgpack.encode(self)

    def __iter__(self) -> Iterator[GameRecord]:
        for block in self.blocks:
            yield from self._unpack(block)

    def outcomes(self) -> list[Outcome]:
        return msgspec.json.decode(bz2.decompress(self.summary), type=list[Outcome])

    def game(self, deal: int, leg: int) -> GameRecord | None:
        for position, outcome in enumerate(self.outcomes()):
            if (outcome.deal, outcome.leg) == (deal, leg):
                block, place = divmod(position, GAMES_PER_BLOCK)
                return self._unpack(self.blocks[block])[place]
        return None

    def _unpack(self, block: bytes) -> list[GameRecord]:
        return msgspec.msgpack.decode(zlib.decompress(block), type=Block).records()


class PackedLines(PackedRecords, frozen=True):
    """Format 1, which is only read. Its blocks are the lines of a file of records."""

    FORMAT: ClassVar[int] = 1

    def _unpack(self, block: bytes) -> list[GameRecord]:
        return [decode_record(line) for line in bz2.decompress(block).splitlines()]
