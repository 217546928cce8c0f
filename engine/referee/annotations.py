"""Bots' notes and faults, arranged as the replay viewer takes them."""

from collections import defaultdict
from collections.abc import Iterable, Iterator

import msgspec
from msgspec.structs import replace

from engine.records import GameRecord, encode_in_chunks
from engine.referee.faults import FaultReport
from engine.referee.notes import MoveNote


class Annotation(msgspec.Struct, frozen=True, omit_defaults=True):
    """What only a bot's owner sees at one of its actions."""

    note: str = ""
    ms: float | None = None  # the time that it used
    log: str = ""
    fault: str = ""  # the explanation of a fault at this action
    cut: tuple[str, ...] = ()  # what was not kept, here or from here on, and why


# By deal and leg, and then by the index of the action.
Annotations = dict[tuple[int | None, int | None], dict[int, Annotation]]


def annotations_by_game(moves: Iterable[MoveNote], faults: Iterable[FaultReport]) -> Annotations:
    games: Annotations = defaultdict(dict)
    for move in moves:
        games[move.deal, move.leg][move.at] = Annotation(move.note, move.ms, move.log, cut=move.cut)
    for fault in faults:
        game = games[fault.deal, fault.leg]
        said = game.get(fault.at, Annotation())
        game[fault.at] = replace(said, log=said.log or fault.log_end, fault=fault.explanation)
    return dict(games)


def annotated_lines(
    records: Iterable[GameRecord], annotations: Annotations, **first_keys: object
) -> Iterator[bytes]:
    """A file of records with their `annotations`, a few lines at a time."""

    def annotated(record: GameRecord) -> object:
        own = annotations.get((record.deal, record.leg))
        if not (own or first_keys):
            return record
        return first_keys | msgspec.to_builtins(record) | ({"annotations": own} if own else {})

    return encode_in_chunks(map(annotated, records))
