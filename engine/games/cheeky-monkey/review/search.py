"""Expectimax over the mover's turn, with the evaluator at the leaves.

The whole tree is built first, so that the evaluator can value all its leaves in one call.
"""

from collections.abc import Hashable, Sequence
from typing import NamedTuple

from engine.scoring import game_scores

from ..rules.chips import RecordedDraws
from ..rules.state import CheekyMonkeyState
from .rows import after, ends_of_turn, strong_row, with_steals

# With no more chips than this in the bag, every way through the turn is tried. Earlier on, the
# evaluator judges what follows one draw.
LATE = 8


class Leaf(NamedTuple):
    """A position that is valued by what its next draw can lead to."""

    row: bytes
    seat: int  # whose score is wanted


class Best(NamedTuple):
    options: list[int]


class Draw(NamedTuple):
    outcomes: list[tuple[float, int]]  # each with its odds


Node = Leaf | Best | Draw | float


class Search:
    """Nodes are named by their places in a list, where each comes after all that it leads to."""

    def __init__(self) -> None:
        self._nodes: list[Node] = []
        self._known: dict[Hashable, int] = {}

    def add(self, state: CheekyMonkeyState, action: str) -> int:
        """The node of an action."""
        bare = state.copy()  # with no past and no seed, it is quicker to copy again
        bare.recall(state.events(state.seat, -1))
        bare.draws = RecordedDraws([])
        return self._action(bare, action, is_late=sum(state.bag.values()) <= LATE)

    def leaves(self) -> list[Leaf]:
        return [node for node in self._nodes if isinstance(node, Leaf)]

    def scores(self, of_leaves: Sequence[float]) -> list[float]:
        """The mover's score at every node."""
        given, scores = iter(of_leaves), list[float]()
        for node in self._nodes:
            if isinstance(node, Leaf):
                scores.append(next(given))
            elif isinstance(node, Best):
                scores.append(max(scores[option] for option in node.options))
            elif isinstance(node, Draw):
                scores.append(sum(odds * scores[outcome] for odds, outcome in node.outcomes))
            else:
                scores.append(node)
        return scores

    def _action(self, state: CheekyMonkeyState, action: str, is_late: bool) -> int:
        if action != "draw":
            return self._position(with_steals(after(state, action)), state.seat, is_late)
        if not is_late:
            return self._leaf(state, state.seat)
        in_bag, outcomes = sum(state.bag.values()), []
        for animal, count in state.bag.items():
            if count:
                drawn = state.copy()
                drawn.draws = RecordedDraws([animal])
                drawn.apply("draw")
                node = self._position(with_steals(drawn), state.seat, is_late)
                outcomes.append((count / in_bag, node))
        return self._new(Draw(outcomes))

    def _position(self, state: CheekyMonkeyState, seat: int, is_late: bool) -> int:
        if state.over:
            return self._new(game_scores(state.ranks())[seat])
        if not state.front:
            return self._leaf(state, seat)
        legal = state.legal_actions()
        stacks = tuple(map(tuple, state.stacks))
        key = state.turns, is_late, stacks, *sorted(state.front), *sorted(legal)
        if key not in self._known:
            if state.stopped:
                options = [self._position(end, seat, is_late) for end in ends_of_turn(state)]
            else:
                options = [self._action(state, action, is_late) for action in legal]
            self._known[key] = self._new(Best(options))
        return self._known[key]

    def _leaf(self, state: CheekyMonkeyState, seat: int) -> int:
        leaf = Leaf(strong_row(state), seat)
        if leaf not in self._known:
            self._known[leaf] = self._new(leaf)
        return self._known[leaf]

    def _new(self, node: Node) -> int:
        self._nodes.append(node)
        return len(self._nodes) - 1
