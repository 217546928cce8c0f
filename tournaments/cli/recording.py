"""The file of `arena play --record`."""

import tempfile
from collections.abc import Sequence
from itertools import chain
from pathlib import Path
from typing import Self

from engine.records import GameRecord, decode_record, encode_records
from engine.referee import BotResult
from engine.referee.annotations import annotated_lines, annotations_by_game
from tournaments.cli.record_files import require_writable, write_chunks, writing


class Recording:
    """Gathers each leg in a temporary file, so the named one keeps what it has until `save`.

    With no file, it keeps nothing.
    """

    def __init__(self, file: Path | None, legs: int) -> None:
        self._file = file
        self._leg_count = legs

    def __enter__(self) -> Self:
        if self._file:
            require_writable(self._file)
            with writing(self._file):
                self._legs = [tempfile.TemporaryFile() for _ in range(self._leg_count)]  # noqa: SIM115
        return self

    def __exit__(self, *_: object) -> None:
        if self._file:
            with writing(self._file):
                for leg in self._legs:
                    leg.close()

    def add(self, record: GameRecord) -> None:
        if self._file:
            with writing(self._file):
                self._legs[record.leg or 0].write(encode_records([record]))

    def save(self, bots: Sequence[BotResult]) -> None:
        """Write the games with these bots' notes, times, logs and faults."""
        if self._file:
            moves = chain.from_iterable(bot.moves for bot in bots)
            annotations = annotations_by_game(moves, chain(*(bot.faults for bot in bots)))
            with writing(self._file):
                for leg in self._legs:
                    leg.seek(0)
            records = map(decode_record, chain(*self._legs))
            write_chunks(self._file, annotated_lines(records, annotations))
