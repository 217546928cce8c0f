"""How the seats of a recorded game finished, faults included."""

from engine.records import GameRecord
from engine.scoring import Bounds, Finish, finishes, rank_faults_last

__all__ = ["final_ranks", "finishes_of", "rank_faults_last"]


def final_ranks(record: GameRecord) -> list[int]:
    """A recorded game's ranks by seat."""
    return rank_faults_last(record.ranks, _faulted(record))


def finishes_of(record: GameRecord, bounds: Bounds) -> list[Finish]:
    """What counts of a recorded game, by seat."""
    return finishes(record.ranks, record.scores, _faulted(record), bounds)


def _faulted(record: GameRecord) -> set[int]:
    return {fault.seat for fault in record.faults or ()}
