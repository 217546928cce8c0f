"""From what a seat has seen to whole games. Nothing is hidden but the draws to come."""

import random
from collections.abc import Sequence

from .chips import RecordedDraws, SeededDraws
from .state import CheekyMonkeyEvent, CheekyMonkeyState, CheekyMonkeyView


class CheekyMonkeySampler:
    def __init__(self, view: CheekyMonkeyView, events: Sequence[CheekyMonkeyEvent]) -> None:
        state = self._position = CheekyMonkeyState(len(view["stacks"]), RecordedDraws([]))
        state.seat = view["seat"]
        state.turns = view["turns"]
        state.bag = view["bag"].copy()
        state.stacks = list(map(list.copy, view["stacks"]))
        state.front = view["front"].copy()
        state.stopped = view["stopped"]
        state.stealable = _stealable(events) if state.front else None
        state.recall(events)

    def __call__(self) -> CheekyMonkeyState:
        state = self._position.copy()
        state.draws = SeededDraws(random.randbytes(32))
        return state


def _stealable(events: Sequence[CheekyMonkeyEvent]) -> str | None:
    for event in reversed(events):
        if event["action"] == "draw":
            return event["chip"]
        if event["action"].startswith("swap"):
            break
    return None
