"""The players of the practice games: many sorts, since the network must foresee what bots do."""

import math
import random
from collections.abc import Generator
from typing import Any, NamedTuple

from ..rules.state import STACK_ACTIONS, CheekyMonkeyState
from .habits import FRONTS, LIMITS, RULES, WAYS, chance_of_bust, likings_of
from .positions import Watcher

# Most bots play for points, by a rule of thumb or by counting. The best play to win.
STYLES = FOR_POINTS, TO_WIN = "ordinary", "strong"
LATE = 10  # chips in the bag; before this, to play for points is to play to win


class AskPoints(NamedTuple):
    """Is answered, for each row, with the mover's lead and the gain and risk of another draw."""

    rows: list[bytes]


class AskNetwork(NamedTuple):
    """Is answered with what each row is worth to the seat."""

    rows: list[bytes]
    drawing: list[bool]  # by row: whether a chip is drawn next
    seat: int


Question = AskPoints | AskNetwork
Choice = Generator[Question, list[Any], list[str]]


class Sort(NamedTuple):
    """What players of about equal strength often have in common."""

    counts_points: bool  # or else it follows a rule of thumb
    swaps: bool
    way_of_stacking: int  # or WAYS, for any


def any_sort(style: str, rng: random.Random) -> Sort:
    if style == TO_WIN or rng.random() < 0.45:
        return Sort(counts_points=True, swaps=rng.random() < 0.9, way_of_stacking=0)
    return Sort(False, swaps=rng.random() < 0.3, way_of_stacking=rng.randrange(WAYS + 1))


class Player:
    def __init__(self, sort: Sort, plays_to_win: bool, rng: random.Random) -> None:
        self.plays_to_win = plays_to_win
        self._sort = sort
        self._rng = rng
        self._limits = None if sort.counts_points else LIMITS[rng.randrange(RULES)].tolist()
        self._random_moves = rng.choice((0, 0, 0, 0.02, 0.02 if plays_to_win else 0.1))
        self._daring = rng.uniform(1, 1.6)
        self._nerves = rng.uniform(0, 0.6)  # how much less it dares when it leads

    def choose(self, game: Watcher, is_hurried: bool) -> Choice:
        """One action, or all those that end the turn. In a hurry, any player plays for points."""
        state, legal = game.state, game.state.legal_actions()
        if not state.front:
            return ["draw"]
        if self._rng.random() < self._random_moves:
            action = self._rng.choice(legal)
            return self._ways_to_stop(state)[0] if action == "stop" else [action]
        if steals := [action for action in legal if action.startswith("steal")]:
            return steals[:1]
        swaps = [action for action in legal if action.startswith("swap")]
        in_bag = sum(state.bag.values())
        if self.plays_to_win and in_bag <= LATE and not is_hurried:
            return (yield from self._to_win(game, swaps, in_bag))
        return (yield from self._for_points(game, swaps if self._sort.swaps else [], in_bag))

    def _for_points(self, game: Watcher, swaps: list[str], in_bag: int) -> Choice:
        """Count the points only for a swap, or where the chance of a bust leaves a doubt."""
        state, bust = game.state, chance_of_bust(game.state)
        if self._limits:
            draws = bust <= self._limits[min(len(state.front), FRONTS[-1])]
        else:
            draws = bust < 0.5
        if swaps or not (self._limits or bust == 0 or bust > 0.7):
            rows = [game.row(), *(_row_after(game, [swap]) for swap in swaps)]
            answers = yield AskPoints(rows)
            ahead = math.tanh(answers[0][0] / (4 + in_bag))
            daring = self._daring * math.exp(-self._nerves * ahead)
            worth = [lead + max(0, daring * gain + risk) for lead, gain, risk in answers]
            if best := worth.index(max(worth)):
                return [swaps[best - 1]]
            draws = draws if self._limits else worth[0] > answers[0][0]
        return ["draw"] if draws and in_bag else self._ways_to_stop(state)[0]

    def _to_win(self, game: Watcher, swaps: list[str], in_bag: int) -> Choice:
        options = [["draw"]] if in_bag else []
        options += self._ways_to_stop(game.state)[: 3 if 0 < in_bag <= LATE / 2 else 1]
        options += [[swap] for swap in swaps]
        if len(options) == 1:
            return options[0]
        drawing = [actions == ["draw"] for actions in options]
        rows = [game.row() if each == ["draw"] else _row_after(game, each) for each in options]
        worth = yield AskNetwork(rows, drawing, game.state.seat)
        return options[worth.index(max(worth))]

    def _ways_to_stop(self, state: CheekyMonkeyState) -> list[list[str]]:
        """One for each animal that it could leave on top, with its first choice first."""
        front = self._rng.sample(state.front, len(state.front))
        if (way := self._sort.way_of_stacking) < WAYS:
            liked = likings_of(state, state.front)
            front.sort(key=lambda animal: liked[animal][way])
        tops = dict.fromkeys(reversed(front)) if self.plays_to_win else front[-1:]
        ways = [
            ["stop", *map(STACK_ACTIONS.__getitem__, sorted(front, key=top.__eq__))] for top in tops
        ]
        if self._sort.swaps and len(set(front)) == 1 and (stack := state.stacks[state.seat]):
            ways.insert(state.bag[stack[-1]] >= state.bag[front[0]], ["stop", "tuck"])
        return ways


def _row_after(game: Watcher, actions: list[str]) -> bytes:
    """The row once these actions are made, or as it is if they would end the game."""
    after = game.state.copy()
    for action in actions:
        after.apply(action)
    return game.row(None if after.over else after)
