"""Goes through one recorded game: each seat's chances and luck, and the verdicts on its moves."""

import hashlib
from collections.abc import Callable, Collection, Iterator, Sequence
from functools import lru_cache
from itertools import islice

import numpy as np

from arena_game import GameError, State
from engine.luck.features import NOT_FINITE, Floats
from engine.records import FaultKind, FaultMark, GameRecord
from engine.referee.game_errors import game_code
from engine.referee.scoring import finishes_of
from engine.review.adviser import Adviser, scores_of
from engine.review.judging import Decision, judge
from engine.review.results import DIGITS, FaultCost, GameReview, Verdict
from engine.scoring import game_scores

ACTIONS_AT_ONCE = 128  # enough to hide numpy's cost for each call, in little memory
DEALS = 256  # from which the chances before a deal are estimated
FAULTS: dict[str, str] = {
    FaultKind.TIMEOUT: "runs out of time",
    FaultKind.CRASH: "crashes",
    FaultKind.ILLEGAL: "makes an illegal move",
    FaultKind.BAD_REPLY: "sends a reply that cannot be read",
    FaultKind.MEMORY: "runs out of memory",
}


def review(
    adviser: Adviser, record: GameRecord, seats: Collection[int], check: Callable[[], object]
) -> GameReview:
    faults = record.faults or ()
    own_moves_end = {fault.seat: fault.at for fault in faults}

    def is_judged(state: State) -> bool:
        is_own = len(state.actions) < own_moves_end.get(state.seat, len(record.actions))
        return state.seat in seats and is_own and len(state.legal_actions()) > 1

    with game_code():
        state = adviser.game.replay(record.players, record.chance)
        leads, expected = [adviser.leads(adviser.positions([state]))], [_before_the_deal(adviser)]
    moves: list[Verdict] = []
    to_come = iter(record.actions)
    while actions := list(islice(to_come, ACTIONS_AT_ONCE)):
        check()
        with game_code():
            states = list(_states_along(state, actions))
            state = states[-1]
            leads.append(adviser.leads(adviser.positions(states[1:])))
            expected.append(adviser.expected_leads(adviser.outcomes(states[:-1], actions)))
            made = zip(states[:-1], actions, strict=True)
            moves += judge(adviser, [Decision.of(*each) for each in made if is_judged(each[0])])

    bounds = adviser.game.points_at(record.players)
    after, before = np.concatenate(leads), np.concatenate(expected)
    if not np.isfinite([after, before]).all():
        raise GameError(NOT_FINITE)
    by_points = bounds is not None
    costs = [_fault_cost(fault, faults, after, by_points) for fault in faults]
    chances = scores_of(_with_faults(after, faults, by_points))
    luck = chances - scores_of(_with_faults(before, faults, by_points))
    chances[-1] = game_scores(finishes_of(record, bounds))
    return GameReview(_rounded(chances), _rounded(luck), sorted(set(seats)), moves, costs)


def _states_along(state: State, actions: Sequence[str]) -> Iterator[State]:
    """The state, and a new one after each action."""
    yield state
    for action in actions:
        state = state.copy()
        state.apply(action)
        yield state


@lru_cache(maxsize=64)
def _before_the_deal(adviser: Adviser) -> Floats:
    """[1, seat, rival]: the leads in an average deal."""
    seeds = (hashlib.sha256(f"review {number}".encode()).digest() for number in range(DEALS))
    states = [adviser.game.deal(adviser.players, seed) for seed in seeds]
    mean: Floats = adviser.leads(adviser.positions(states)).mean(axis=0, keepdims=True, dtype=float)
    return mean


def _first_row_after(fault: FaultMark) -> int:
    return 0 if fault.is_forfeit else fault.at + 1


def _with_faults(leads: Floats, faults: Sequence[FaultMark], by_points: bool) -> Floats:
    """Leads by [row, seat, rival], where from its fault on a seat loses to those with none."""
    faulted = np.zeros(leads.shape[:2], int)
    for fault in faults:
        faulted[_first_row_after(fault) :, fault.seat] = 1
    own, rival = faulted[:, :, None], faulted[:, None]
    return np.where(own + rival > 0, (rival - own) * (abs(leads) if by_points else 1), leads)


def _fault_cost(
    fault: FaultMark, faults: Sequence[FaultMark], leads: Floats, by_points: bool
) -> FaultCost:
    """What the seat could have expected had it played on, less what the fault leaves it."""
    row = _first_row_after(fault)
    standing = np.repeat(leads[fault.at, None], row + 1, axis=0)  # before the referee's move
    played_on, faulted = (
        scores_of(_with_faults(standing, counted, by_points)[row])[fault.seat]
        for counted in ([other for other in faults if other != fault], faults)
    )
    cost = round(float(played_on - faulted), DIGITS)
    return FaultCost(fault.at, fault.seat, FAULTS.get(fault.kind, "fails"), cost)


def _rounded(figures: Floats) -> list[list[float]]:
    rows: list[list[float]] = (figures.round(DIGITS) + 0.0).tolist()  # adding 0.0 clears a -0.0
    return rows
