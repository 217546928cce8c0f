"""How each seat has played so far in this game.

Who wins an ending depends on how boldly each seat draws, what it leaves on top, and whether it
swaps. Its earlier choices show that. They come before the draw that is judged, so bring no bias.
"""

from collections.abc import Sequence
from functools import cache
from typing import TypeVar

import numpy as np

from engine.luck.features import Floats, Ints

from ..rules.chips import CHIP_COUNTS
from ..rules.state import CheekyMonkeyState

Number = TypeVar("Number", int, Ints)

# Rules of thumb. [rule, chips in front]: the greatest chance of a bust at which it draws again.
FRONTS = np.arange(8)
LIMITS = np.float32(1e-4) + np.array(
    [
        *(np.full(len(FRONTS), limit) for limit in (0.2, 0.25, 0.3, 1 / 3, 0.4, 0.49, 0.5, 0.6)),
        *(0.99 * (enough > FRONTS) for enough in (2, 3, 4, 5)),
        *(gain / (gain + FRONTS) for gain in (0.7, 0.99, 1.25, 1.5, 2, 3)),
    ],
    np.float32,
)
# Common choices in an ending, as (chips in front, chance of a bust).
PROBES = [(1, 1 / 3), (1, 1 / 2), (1, 2 / 3), (2, 1 / 3), (2, 1 / 2), (3, 1 / 4), (3, 1 / 2)]
DRAWS_AT_PROBES = np.array([bust <= LIMITS[:, front] for front, bust in PROBES], np.float32)


def likings(in_bag: Number, in_game: Number, is_newest: Number) -> Sequence[Number]:
    """By way of stacking, how much it wants an animal on top. The first way is the safest."""
    return -in_bag, in_bag, -in_game, in_game, is_newest


# A seat's counts: how often it went against each rule of thumb and each way of stacking, and more.
RULES, WAYS = len(LIMITS), len(likings(0, 0, 0))
AGAINST_RULES, AGAINST_WAYS = slice(0, RULES), slice(RULES, RULES + WAYS)
CHOICES, SWAPS_MISSED, SWAPS, STEALS_MISSED, STACKINGS = range(RULES + WAYS, RULES + WAYS + 5)
# For the search: the numbers of the seat's likeliest policies, and how far to trust them, in %.
DRAWING, SWAPPING, STACKING, TUCKING, TRUST, WIDTH = range(STACKINGS + 1, STACKINGS + 7)
MOST = 120  # of a seat's choices are counted, so that each count fits in a byte


def chance_of_bust(state: CheekyMonkeyState) -> float:
    return sum([state.bag[animal] for animal in set(state.front)]) / (sum(state.bag.values()) or 1)


def likings_of(state: CheekyMonkeyState, front: list[str]) -> dict[str, Sequence[int]]:
    return {a: likings(state.bag[a], CHIP_COUNTS[a], int(a == front[-1])) for a in front}


def note_choice(counts: Ints, state: CheekyMonkeyState, action: str) -> None:
    """Add to a seat's counts the action that it is about to make while it gathers."""
    if not state.front or counts[CHOICES] + counts[SWAPS] >= MOST:
        return
    legal = state.legal_actions()
    if action.startswith("swap"):
        counts[SWAPS] += 1
    elif action in ("draw", "stop") and "draw" in legal:
        raids = "".join(legal[2:])
        situation = len(state.front), chance_of_bust(state), "steal" in raids, "swap" in raids
        counts += _counts_of(*situation, drew=action == "draw")


def note_top(counts: Ints, state: CheekyMonkeyState, front: list[str]) -> None:
    """Add to a seat's counts which of the chips that it had in front it is stacking last."""
    liked = likings_of(state, front)
    if len(liked) > 1 and counts[STACKINGS] < MOST:
        counts[STACKINGS] += 1
        counts[AGAINST_WAYS] += np.less(liked[state.front[0]], list(map(max, *liked.values())))


@cache
def _counts_of(front: int, bust: float, could_steal: bool, could_swap: bool, drew: bool) -> Ints:
    counts = np.zeros(WIDTH, np.int8)
    counts[AGAINST_RULES] = (bust <= LIMITS[:, min(front, FRONTS[-1])]) != drew
    counts[[CHOICES, STEALS_MISSED, SWAPS_MISSED]] = 1, could_steal, could_swap
    return counts


class Habits:
    """What the counts [seat, column, position] suggest."""

    def __init__(self, counts: Ints) -> None:
        self._counts = counts
        # [seat, rule or way, position]: how likely the seat is to follow it. The last way is any.
        self.rules = _likely(counts[:, AGAINST_RULES])
        at_random = counts[:, STACKINGS, None] // 4
        self.ways = _likely(np.concatenate([counts[:, AGAINST_WAYS], at_random], axis=1))

    def draws_again(self, in_front: Ints, bust: Floats) -> Floats:
        """By position, the chance that the mover draws again."""
        limits = LIMITS.take(np.minimum(in_front, FRONTS[-1]), axis=1)
        return np.asarray((self.rules[0] * (bust <= limits)).sum(axis=0))

    def next_top(self, in_front: Ints, in_bag: Ints, in_game: Ints, is_newest: Ints) -> Floats:
        """[animal, position]: the chance that the mover leaves it on top, if it stops."""
        liked = np.stack(np.broadcast_arrays(*likings(in_bag, in_game, is_newest), np.int8(0)))
        liked = (liked + np.int8(20)) * in_front
        chosen = (liked == liked.max(axis=1, keepdims=True)) * in_front
        shares = self.ways[0] / np.maximum(chosen.sum(axis=1, dtype=np.int8), 1)
        return np.asarray((chosen * shares[:, None]).sum(axis=0))

    def traits(self) -> Floats:
        """[seat, trait, position]"""
        seen = self._counts[:, CHOICES:STACKINGS].astype(np.float32)
        choices, swaps_missed, swaps, steals_missed = seen.swapaxes(0, 1)
        shares = [
            self._counts[:, AGAINST_RULES].min(axis=1) / (choices + 10),
            swaps / (swaps + swaps_missed + 1),
            np.minimum(swaps, 1),
            steals_missed / (choices + 10),
        ]
        parts = [DRAWS_AT_PROBES @ self.rules, self.ways[:, :WAYS], np.stack(shares, axis=1)]
        return np.concatenate(parts, axis=1)


def _likely(misses: Ints) -> Floats:
    weights = 1 / (1 + (misses - misses.min(axis=1, keepdims=True)).astype(np.float32)) ** 2
    weights *= weights
    return np.asarray(weights / weights.sum(axis=1, keepdims=True))
