"""The stored form of a match's records: small, and quick to take one game from."""

import bz2
import zlib
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from itertools import count
from typing import ClassVar, Self

import msgspec
from msgspec.structs import replace

from arena_game import GAMES
from engine.margins import margin_of
from engine.records import FaultMark, GameRecord, decode_record
from engine.referee.seating import seated
from engine.scoring import Bounds

GAMES_PER_BLOCK = 150  # so that a replay of a long match unpacks little

NumberedGame = tuple[GameRecord, list[int], list[int]]  # with its chance and actions apart


class GameSummary(msgspec.Struct, frozen=True, array_like=True, omit_defaults=True):
    """What a match's page needs of one game. Ranks are by seat and by the rules alone."""

    deal: int
    leg: int
    ranks: list[int]
    margin: float | None
    faults: list[FaultMark]
    contenders: list[int] | None = None
    # Only in a game scored by points. They are kept, since the game's folder may change or go.
    scores: list[int | float] | None = None
    bounds: Bounds = None

    @classmethod
    def of(cls, record: GameRecord) -> Self:
        assert record.deal is not None
        assert record.leg is not None
        bounds = GAMES[record.game].points_at(record.players)
        return cls(
            record.deal,
            record.leg,
            record.ranks,
            margin_of(record),
            record.faults or [],
            record.contenders,
            record.scores if bounds else None,
            bounds,
        )


class Block(msgspec.Struct, frozen=True, array_like=True):
    """Some games, with their words replaced by numbers, which pack tightly and very quickly."""

    words: list[str]
    games: list[msgspec.Raw]  # each a NumberedGame, left packed until it is wanted

    def records(self, start: int) -> Iterator[GameRecord]:
        words = self.words
        for game in self.games[start:]:
            rest, chance, actions = msgspec.msgpack.decode(game, type=NumberedGame)
            yield replace(
                rest, chance=[words[n] for n in chance], actions=[words[n] for n in actions]
            )


class Packer:
    """Packs a match's records as they come, so that none need be kept."""

    def __init__(self) -> None:
        self._outcomes: list[GameSummary] = []
        self._blocks: list[bytes] = []
        self._start_block()

    def add(self, record: GameRecord, outcome: GameSummary | None = None) -> None:
        """Without its `outcome`, the game's rules are needed."""
        numbers = self._numbers
        game: NumberedGame = (
            replace(record, chance=[], actions=[]),
            [numbers[word] for word in record.chance],
            [numbers[word] for word in record.actions],
        )
        self._games.append(msgspec.Raw(msgspec.msgpack.encode(game)))
        self._outcomes.append(outcome or GameSummary.of(record))
        if len(self._games) == GAMES_PER_BLOCK:
            self._end_block()

    def finish(self) -> "PackedRecords":
        if self._games:
            self._end_block()
        return PackedRecords(bz2.compress(msgspec.json.encode(self._outcomes)), self._blocks)

    def _start_block(self) -> None:
        self._numbers = defaultdict[str, int](count().__next__)
        self._games: list[msgspec.Raw] = []

    def _end_block(self) -> None:
        block = Block(list(self._numbers), self._games)
        self._blocks.append(zlib.compress(msgspec.msgpack.encode(block)))
        self._start_block()


class PackedRecords(msgspec.Struct, frozen=True, array_like=True):
    FORMAT: ClassVar[int] = 2  # the first byte

    summary: bytes
    blocks: list[bytes]

    @staticmethod
    def of(records: Iterable[GameRecord]) -> "PackedRecords":
        packer = Packer()
        for record in records:
            packer.add(record)
        return packer.finish()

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

    def outcomes(self) -> list[GameSummary]:
        return msgspec.json.decode(bz2.decompress(self.summary), type=list[GameSummary])

    def renamed(self, names: Sequence[str]) -> "PackedRecords":
        """The same games with other names for the contenders. It needs no game's rules."""
        packer = Packer()
        for record, outcome in zip(self, self.outcomes(), strict=True):
            packer.add(replace(record, bots=seated(names, record)), outcome)
        return packer.finish()

    def bounds(self) -> Bounds:
        """The bounds of the points by which these games were scored."""
        return self.outcomes()[0].bounds

    def game(self, deal: int, leg: int) -> GameRecord | None:
        for position, outcome in enumerate(self.outcomes()):
            if (outcome.deal, outcome.leg) == (deal, leg):
                block, place = divmod(position, GAMES_PER_BLOCK)
                return next(self._unpack(self.blocks[block], place))
        return None

    def _unpack(self, block: bytes, start: int = 0) -> Iterator[GameRecord]:
        return msgspec.msgpack.decode(zlib.decompress(block), type=Block).records(start)


class PackedLines(PackedRecords, frozen=True):
    """Format 1, which is only read. Its blocks are the lines of a file of records."""

    FORMAT: ClassVar[int] = 1

    def _unpack(self, block: bytes, start: int = 0) -> Iterator[GameRecord]:
        return map(decode_record, bz2.decompress(block).splitlines()[start:])
