"""The stored form of a match's records: small, and quick to take one game from."""

import bz2
from collections.abc import Iterator, Sequence
from typing import Self

import msgspec

from engine.records import FaultMark, GameRecord, decode_record, encode_records
from engine.replay.camera import SCENES

FORMAT = 1  # the first byte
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


class PackedRecords(msgspec.Struct, frozen=True, array_like=True):
    """Records are a few words in ever new orders, which bzip2 packs tighter than gzip or xz."""

    summary: bytes
    blocks: list[bytes]

    @classmethod
    def of(cls, records: Sequence[GameRecord]) -> Self:
        summary = msgspec.json.encode([Outcome.of(record) for record in records])
        starts = range(0, len(records), GAMES_PER_BLOCK)
        blocks = (encode_records(records[start : start + GAMES_PER_BLOCK]) for start in starts)
        return cls(bz2.compress(summary), [bz2.compress(block) for block in blocks])

    @classmethod
    def decode(cls, data: bytes) -> Self:
        if data[0] != FORMAT:
            raise ValueError(f"The records are stored in format {data[0]}, not {FORMAT}.")
        return msgspec.msgpack.decode(data[1:], type=cls)

    def encode(self) -> bytes:
        return bytes([FORMAT]) + msgspec.msgpack.encode(self)

    def __iter__(self) -> Iterator[GameRecord]:
        for block in self.blocks:
            yield from map(decode_record, bz2.decompress(block).splitlines())

    def outcomes(self) -> list[Outcome]:
        return msgspec.json.decode(bz2.decompress(self.summary), type=list[Outcome])

    def game(self, deal: int, leg: int) -> GameRecord | None:
        for position, outcome in enumerate(self.outcomes()):
            if (outcome.deal, outcome.leg) == (deal, leg):
                block, line = divmod(position, GAMES_PER_BLOCK)
                return decode_record(bz2.decompress(self.blocks[block]).splitlines()[line])
        return None
