"""Tries actions in sampled worlds, with as few positions to value as will do.

An action that turns up an unknown card has up to 12 outcomes. They are all tried in the first
world. Each other world tries only the card that it has there, which shows how that world differs.
"""

from collections.abc import Hashable, Sequence
from typing import NamedTuple

import numpy as np

from engine.luck.features import Floats

from ..rules.state import HungryMonkeyState
from .worlds import World

Terms = list[tuple[int, float]]  # a weighted sum of the scores of some rows


class Table(NamedTuple):
    seat: int
    worlds: int
    cells: list[Terms]  # by world and then action

    def filled_from(self, scores: Floats) -> Floats:
        """[world, action], from the scores by [row, seat]."""
        rows, weights = np.array([term for terms in self.cells for term in terms]).T
        starts = np.cumsum([0, *map(len, self.cells[:-1])])
        sums = np.add.reduceat(scores[rows.astype(int), self.seat] * weights, starts)
        return sums.reshape(self.worlds, -1)


class Trials:
    def __init__(self) -> None:
        self.rows: list[bytes] = []
        # Of the choice being added. Late in a game, many of its worlds are the same.
        self._tried: dict[Hashable, int] = {}
        self._first_tried: dict[tuple[str, str], int] = {}  # by action and card

    def add(self, states: Sequence[HungryMonkeyState], actions: Sequence[str]) -> Table:
        self._tried, self._first_tried = {}, {}
        cells = [self._terms(world, action) for world in map(World, states) for action in actions]
        return Table(states[0].seat, len(states), cells)

    def _terms(self, world: World, action: str) -> Terms:
        if not (uncovered := world.uncovered_by(action)):
            return [(self._row(world, action), 1)]
        terms: Terms = []
        for card, chance in world.odds.items():
            if (action, card) not in self._first_tried:
                self._first_tried[action, card] = self._row(world, action, card)
            terms.append((self._first_tried[action, card], chance))
        cards, index = uncovered
        own = str(cards[index])
        return [*terms, (self._row(world, action, own), 1), (self._first_tried[action, own], -1)]

    def _row(self, world: World, action: str, card: str | None = None) -> int:
        key = world.key, action, card
        if key not in self._tried:
            self._tried[key] = len(self.rows)
            self.rows.append(world.after(action, card).at_rest().packed())
        return self._tried[key]
