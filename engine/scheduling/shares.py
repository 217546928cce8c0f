"""Sharing the workers: whoever has had the least time lately, for their weight, goes next.

The rule first chooses between spaces, and then between the players of that space. A match is paid
for by the one whose turn it was.
"""

from collections.abc import Iterable, Mapping
from enum import Enum
from typing import Any, NamedTuple

HOUSE = -1  # pays for what no player asked for: house bots' turns, tournaments and finals
HEAVY_USE = 0.01  # of its weights, is left to a player who has had more time than all others


class Rule(NamedTuple):
    half_life: float  # seconds, after which time that was used counts half
    grace: float  # seconds, below which one user is hardly ahead of another

    def faded(self, seconds: float, age: float) -> float:
        """What time that was used `age` seconds ago counts now."""
        return float(seconds * 0.5 ** (age / self.half_life))

    def place(self, used: Any, weight: Any) -> Any:
        """Where a claim stands in line; the lowest goes next. It takes numbers or arrays."""
        return (used + self.grace) / weight


PLAYERS = Rule(half_life=1800, grace=60)
# Shorter, since a space that wakes has all the workers until it has caught up with the others.
SPACES = Rule(half_life=180, grace=1)


class Weight(float, Enum):
    """How urgent a player's claim is. "Other" is on a ladder that is not its game's main one."""

    FIRST_MATCH = 10_000
    OTHER_FIRST_MATCH = 1_000
    CHALLENGE = 150
    AWAITED = 100  # a rank or a final
    OTHER_RANK = 10
    HOUSE_RANK = 2
    REFINING = 1  # the order of ranked bots, and challenges that follow closely on one another
    OTHER_REFINING = 0.5


def space_weight(is_awaited: bool) -> float:
    """A space that only refines its leaderboards gives way to one in which somebody waits."""
    return 10 if is_awaited else 1


def next_space(used: Mapping[int, float], awaited: Mapping[int, bool]) -> int:
    """Which space goes next, of those that `awaited` lists."""
    return min(
        awaited, key=lambda space: SPACES.place(used.get(space, 0), space_weight(awaited[space]))
    )


def workers_for(workers: int, others: Iterable[bool]) -> float:
    """The share of a space in which somebody waits, given whether somebody does in each other."""
    own = space_weight(is_awaited=True)
    return workers * own / (own + sum(map(space_weight, others)))


def heavy_user(used: Mapping[int, float], total: float) -> int | None:
    """The player who has had more than half of the `total` time, if there is one.

    Their claims lose their urgency, so that endless uploads leave the others half of the workers.
    """
    players = (payer for payer in used if payer != HOUSE)
    top = max(players, key=used.__getitem__, default=None)
    if top is not None and 2 * used[top] > total + 2 * PLAYERS.grace:
        return top
    return None


def challenges_at_once(workers: int) -> int:
    """How many challenges of one player may run side by side."""
    return max(1, workers // 2)
