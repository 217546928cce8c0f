"""Reviews games of Hungry Monkey. See "Reviews" in ../README.md."""

from collections.abc import Hashable, Sequence

import numpy as np

from engine.luck.features import Floats, Positions
from engine.review.adviser import Adviser, Choice, Outcomes, scores_of

from ..evaluator.endings.looking_ahead import values_ahead, with_ways
from ..evaluator.endings.ways import PLANNING, stored
from ..evaluator.positions import as_array
from ..rules.state import HungryMonkeyState
from .mistakes import is_small_change, mistake
from .trials import Trials
from .worlds import World


class HungryMonkeyAdviser(Adviser):
    least_cost = 0.02
    samples = 8

    def positions(self, states: Sequence[HungryMonkeyState]) -> Positions:
        return as_array([World(state).at_rest().packed() for state in states])

    def outcomes(self, states: Sequence[HungryMonkeyState], actions: Sequence[str]) -> Outcomes:
        found = [World(each).outcomes(action) for each, action in zip(states, actions, strict=True)]
        rows, odds = zip(*(outcome for outcomes in found for outcome in outcomes), strict=True)
        return Outcomes(as_array(list(rows)), np.array(odds), np.array(list(map(len, found))))

    def meaning(self, state: HungryMonkeyState, action: str) -> Hashable:
        """Slots differ only in what the seat knows of them, and plays only in their cards."""
        verb, *words = action.split()
        if verb == "play":
            return verb, *sorted(words)
        if not words:
            return verb
        owner = int(words[0]) if verb == "peek" else state.seat
        known = state.known_rows[state.seat][owner][int(words[-1])]
        return verb, *words[:-1], known

    def mistake(self, state: HungryMonkeyState, action: str, best: str) -> str:
        return mistake(state, action, best)

    def is_small_change(self, action: str, other: str) -> bool:
        return is_small_change(action, other)

    def leads(self, positions: Positions) -> Floats:
        """Endings are played on as a strong bot would in every seat."""
        planned = with_ways(positions, [stored(PLANNING)] * self.players)
        return values_ahead(planned, self.players, self.valuer.values)[:, self.style]

    def worths(self, choices: Sequence[Choice]) -> list[Floats]:
        trials = Trials()
        tables = [trials.add(*choice) for choice in choices]
        scores = scores_of(self.leads(as_array(trials.rows)))
        return [table.filled_from(scores) for table in tables]
