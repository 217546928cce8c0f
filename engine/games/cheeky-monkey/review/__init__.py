"""Reviews games of Cheeky Monkey. See "Reviews" in ../README.md."""

from collections.abc import Iterator, Sequence

import numpy as np

from engine.luck.features import Floats, Positions
from engine.review.adviser import Adviser, Choice, Outcomes, by_choice, scores_of

from ..evaluator import habits
from ..evaluator.positions import MAY_SWAP, as_positions, outcomes, row_of
from ..rules.chips import MONKEY
from ..rules.state import STACK_ACTIONS, CheekyMonkeyState
from .mistakes import mistake

NO_HABITS = np.zeros(habits.WIDTH, np.int8)


class CheekyMonkeyAdviser(Adviser):
    style = 1
    least_cost = 0.005

    def positions(self, states: Sequence[CheekyMonkeyState]) -> Positions:
        return as_positions([_row(next(_rests(state))) for state in states])

    def outcomes(self, states: Sequence[CheekyMonkeyState], actions: Sequence[str]) -> Outcomes:
        rows = [
            _row(state if action == "draw" else next(_rests(_after(state, action))))
            for state, action in zip(states, actions, strict=True)
        ]
        return Outcomes(*outcomes(as_positions(rows), [each == "draw" for each in actions])[:3])

    def mistake(self, state: CheekyMonkeyState, action: str, best: str) -> str:
        return mistake(state, action, best)

    def worths(self, choices: Sequence[Choice]) -> list[Floats]:
        rows, drawing, seats, starts = [], [], [], []
        for [state], actions in choices:
            for action in actions:
                starts.append(len(rows))
                for rest in [state] if action == "draw" else _rests(_after(state, action)):
                    rows.append(_row(rest))
                    drawing.append(action == "draw")
                    seats.append(state.seat)
        scores = scores_of(
            self.expected_leads(Outcomes(*outcomes(as_positions(rows), drawing)[:3]))
        )
        return by_choice(np.maximum.reduceat(scores[range(len(rows)), seats], starts), choices)


def _after(state: CheekyMonkeyState, *actions: str) -> CheekyMonkeyState:
    after = state.copy()
    for action in actions:
        after.apply(action)
    return after


def _rests(state: CheekyMonkeyState) -> Iterator[CheekyMonkeyState]:
    legal = state.legal_actions()
    if state.stopped:
        front = sorted(state.front, key=lambda animal: -state.bag[animal])
        for top in dict.fromkeys(reversed(front)):
            yield _after(state, *map(STACK_ACTIONS.__getitem__, sorted(front, key=top.__eq__)))
        if "tuck" in legal:
            yield _after(state, "tuck")
    elif steals := [action for action in legal if action.startswith("steal")]:
        yield from _rests(_after(state, steals[0]))
    else:
        yield state


def _row(state: CheekyMonkeyState) -> bytes:
    row = bytearray(row_of(state, [NO_HABITS] * state.players))
    row[MAY_SWAP] = state.stealable == MONKEY and state.actions[-1] == "draw"
    return bytes(row)
