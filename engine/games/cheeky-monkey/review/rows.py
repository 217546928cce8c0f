"""States as the evaluator's rows, with a strong player in every seat."""

from collections.abc import Iterator
from functools import cache

import numpy as np

from engine.luck.features import Ints

from ..evaluator import habits
from ..evaluator.positions import MAY_SWAP, row_of
from ..rules.chips import MONKEY
from ..rules.state import STACK_ACTIONS, CheekyMonkeyState

LONGEST_GAME = 30  # rounds; the counts of habits must each fit in a byte


def strong_row(state: CheekyMonkeyState) -> bytes:
    """The seats' real habits are left out, or a poor bot would be told to allow for its flaws."""
    rounds = min(state.turns // state.players, LONGEST_GAME)
    row = bytearray(row_of(state, [_experts_habits(rounds)] * state.players))
    row[MAY_SWAP] = state.stealable == MONKEY and state.actions[-1] == "draw"
    return bytes(row)


@cache
def _experts_habits(rounds: int) -> Ints:
    """About what house:expert has shown after so many rounds."""
    rates = np.zeros(habits.WIDTH)
    rates[habits.AGAINST_RULES] = 0.55
    rates[habits.AGAINST_WAYS] = 0, 0.6, 0.15, 0.6, 0.5
    rates[[habits.CHOICES, habits.SWAPS_MISSED, habits.SWAPS]] = 2.8, 0.07, 0.22
    rates[habits.STACKINGS] = 0.65
    return (rates * rounds).round().astype(np.int8)


def after(state: CheekyMonkeyState, *actions: str) -> CheekyMonkeyState:
    twin = state.copy()
    for action in actions:
        twin.apply(action)
    return twin


def with_steals(state: CheekyMonkeyState) -> CheekyMonkeyState:
    """The state once the mover has stolen all that it can."""
    while steal := next((each for each in state.legal_actions() if "steal" in each), None):
        state = after(state, steal)
    return state


def ends_of_turn(state: CheekyMonkeyState) -> Iterator[CheekyMonkeyState]:
    """The ways to stack after a stop: each animal on top, the scarcest first, and then a tuck."""
    front = sorted(state.front, key=lambda animal: (-state.bag[animal], animal))
    for top in dict.fromkeys(reversed(front)):
        yield after(state, *(STACK_ACTIONS[each] for each in sorted(front, key=top.__eq__)))
    if "tuck" in state.legal_actions():
        yield after(state, "tuck")
