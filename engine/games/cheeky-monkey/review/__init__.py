"""Reviews games of Cheeky Monkey. See "Reviews" in ../README.md."""

from collections.abc import Sequence

import numpy as np

from engine.luck.features import Floats, Positions
from engine.review.adviser import Adviser, Choice, Outcomes, scores_of

from ..evaluator.players import STYLES, TO_WIN
from ..evaluator.positions import as_positions, outcomes
from ..rules.state import CheekyMonkeyState
from .mistakes import mistake
from .rows import after, ends_of_turn, strong_row, with_steals
from .search import Leaf, Search


class CheekyMonkeyAdviser(Adviser):
    style = STYLES.index(TO_WIN)

    def positions(self, states: Sequence[CheekyMonkeyState]) -> Positions:
        return as_positions(list(map(_row_at_rest, states)))

    def outcomes(self, states: Sequence[CheekyMonkeyState], actions: Sequence[str]) -> Outcomes:
        rows = [
            strong_row(state) if action == "draw" else _row_at_rest(after(state, action))
            for state, action in zip(states, actions, strict=True)
        ]
        return _outcomes(rows, [action == "draw" for action in actions])

    def mistake(self, state: CheekyMonkeyState, action: str, best: str) -> str:
        return mistake(action, best)

    def worths(self, choices: Sequence[Choice]) -> list[Floats]:
        search = Search()
        nodes = [[search.add(state, each) for each in actions] for [state], actions in choices]
        scores = np.array(search.scores(self._scores(search.leaves())))
        return [scores[None, each] for each in nodes]

    def _scores(self, leaves: list[Leaf]) -> list[float]:
        if not leaves:
            return []
        found = _outcomes([leaf.row for leaf in leaves], [True] * len(leaves))
        by_seat = scores_of(self.expected_leads(found))
        return list(by_seat[range(len(leaves)), [leaf.seat for leaf in leaves]].tolist())


def _row_at_rest(state: CheekyMonkeyState) -> bytes:
    """The evaluator knows no position with chips half stacked, or with a steal still to make."""
    return strong_row(next(ends_of_turn(state)) if state.stopped else with_steals(state))


def _outcomes(rows: list[bytes], drawing: list[bool]) -> Outcomes:
    found = outcomes(as_positions(rows), drawing)
    return Outcomes(found.positions, found.odds, found.sizes)
