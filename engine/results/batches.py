"""Keeping whole batches, deal by deal, so that a sequential test can go on where it stopped."""

from typing import Any

import msgspec
import numpy as np

from engine.referee import BotResult, FaultReport, MatchResult
from engine.referee.parallel import Played
from engine.results.keys import Key
from engine.results.store import Store
from engine.scoring import Finish


class _Bot(msgspec.Struct):
    """Some fields of a BotResult."""

    score: float
    points: float | None
    faults: list[FaultReport]
    forfeits: int
    seconds: float
    decisions: int
    starts: list[float]


class _Kept(msgspec.Struct):
    seconds: float
    finishes: list[list[list[Finish]]]
    bots: list[_Bot]
    controls: list[Any] | None
    evaluator_error: str


def keep_batch(store: Store, key: Key, deals: range, played: Played) -> bool:
    """Keep all but its records, names, logs and notes. False if a deal is there already."""
    match = played.match
    bots = msgspec.convert(match.bots, list[_Bot], from_attributes=True)
    controls = None if played.controls is None else played.controls.tolist()
    kept = _Kept(match.seconds, match.finishes, bots, controls, played.evaluator_error)
    return store.add(key, deals, msgspec.msgpack.encode(kept))


def kept_batches(store: Store, key: Key) -> dict[range, Played]:
    """By their deals, in order."""
    return {row.deals: _played(row.data) for row in store.rows(key)}


def _played(data: bytes) -> Played:
    kept = msgspec.msgpack.decode(data, type=_Kept)
    controls = None if kept.controls is None else np.array(kept.controls)
    bots = [BotResult("", log="", moves=[], **msgspec.structs.asdict(each)) for each in kept.bots]
    match = MatchResult([], sum(each.decisions for each in bots), kept.seconds, kept.finishes, bots)
    return Played(match, controls, kept.evaluator_error)
