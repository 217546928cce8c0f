"""Faults and results, in words."""

from collections.abc import Sequence

from arena_game import Game, State
from engine.margins import points_in
from engine.records import FaultMark
from engine.replay.frames import Result
from engine.replay.scene import listed
from engine.scoring import rank_faults_last

FAULTS = {
    "timeout": "runs out of time",
    "crash": "crashes",
    "illegal": "chooses an illegal action",
    "bad-reply": "sends a bad reply",
    "memory": "runs out of memory",
}


def tell_fault(fault: FaultMark) -> str:
    if fault.is_forfeit:
        return f"Seat {fault.seat} forfeits ({fault.kind}), so the referee moves for it."
    if fault.at == 0 and fault.forfeit is None:  # an older record does not say which it was
        return f"After a fault ({fault.kind}), the referee makes all moves for seat {fault.seat}."
    return f"Seat {fault.seat} {FAULTS[fault.kind]}, so the referee moves for it."


def result_of(game: Game, state: State, faults: Sequence[FaultMark]) -> Result:
    """The result of a finished game, with its faults counted."""
    faulted = sorted(fault.seat for fault in faults)
    ranks, scores = rank_faults_last(state.ranks(), faulted), points_in(game, state.scores())
    by_points = game.points_at(len(ranks)) is not None
    if len(faulted) == len(ranks):
        return Result(ranks, scores, "Every seat faulted, so all tie.", by_points)
    winners = [seat for seat, rank in enumerate(ranks) if rank == 1]
    text = f"The limit of {game.move_cap:,} moves is reached. " if state.capped else ""
    if len(winners) == len(ranks):
        text += "All seats tie"
    else:
        text += _seats(winners, "wins", "share first place")
    text += f" with {_points(scores[winners[0]])}." if scores else "."
    if faulted and by_points:
        text += f" {_seats(faulted, 'faulted, so it loses', 'faulted, so they lose')}"
        text += " by the gap in points."
    elif faulted:
        text += f" {_seats(faulted, 'faulted and ranks', 'faulted and rank')} last."
    return Result(ranks, scores, text, by_points)


def _points(score: float) -> str:
    number = f"{round(score, 3) or 0:,.12g}".replace("-", "\N{MINUS SIGN}")
    return f"{number} point{'' if abs(score) == 1 else 's'}"


def _seats(seats: list[int], singular: str, plural: str) -> str:
    numbers = listed([str(seat) for seat in seats])
    return f"Seat {numbers} {singular}" if len(seats) == 1 else f"Seats {numbers} {plural}"
