"""How much worker time each space, and each player in it, has had lately.

Work that is done for a player is wrapped in `charging`, and the scheduler then gives their turn to
others first. The counts are in Redis, which may forget them, since they fade within hours anyway.
"""

import json
import time
from collections import defaultdict
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from typing import cast

from redis import RedisError

from engine.scheduling.shares import HOUSE, PLAYERS, SPACES, Rule
from tournaments.spaces.current import current_space_id
from tournaments.storage.redis_client import quick_redis_client, redis_client

HALF_LIVES_KEPT = 12
DEMAND = "shares:demand"


@contextmanager
def charging(payer: int | None) -> Iterator[None]:
    """Charge the time of the block, even if it fails."""
    started = time.monotonic()
    try:
        yield
    finally:
        charge(payer, time.monotonic() - started)


def charge(payer: int | None, seconds: float) -> None:
    """Charge the current space and a player in it, or with None the space's own house."""
    _spaces().add(current_space_id(), seconds)
    _players().add(HOUSE if payer is None else payer, seconds)


def used_by_spaces() -> defaultdict[int, float]:
    return _spaces().read()


def used_by_players() -> defaultdict[int, float]:
    """By payer, in the current space."""
    return _players().read()


def note_demand(awaited: Mapping[int, bool]) -> None:
    """Note the spaces that want matches, each with whether somebody there is waiting."""
    redis_client().set(DEMAND, json.dumps(list(awaited.items())))


def demand() -> dict[int, bool]:
    """What was last noted, so that a page need not look into every space."""
    with suppress(RedisError):
        return dict(json.loads(cast(str, quick_redis_client().get(DEMAND) or "[]")))
    return {}


class _FadingCounts:
    """Seconds by id, in a hash for each period of time.

    A hash holds what would have faded to the true count since its period began. So adding is one
    atomic step, which needs no lock.
    """

    def __init__(self, name: str, rule: Rule):
        self._name, self._rule = name, rule
        self._length = HALF_LIVES_KEPT * rule.half_life

    def add(self, user: int, seconds: float) -> None:
        key, age = self._periods()[0]
        with suppress(RedisError), redis_client().pipeline(transaction=False) as writes:
            writes.hincrbyfloat(key, str(user), self._rule.faded(seconds, -age))
            writes.expire(key, round(2 * self._length - age))
            writes.execute()

    def read(self) -> defaultdict[int, float]:
        periods, used = self._periods(), defaultdict[int, float](float)
        with suppress(RedisError), quick_redis_client().pipeline(transaction=False) as reads:
            for key, _ in periods:
                reads.hgetall(key)
            for (_, age), counts in zip(periods, reads.execute(), strict=True):
                left = self._rule.faded(1, age)
                for user, seconds in counts.items():
                    used[int(user)] += left * float(seconds)
        return used

    def _periods(self) -> list[tuple[str, float]]:
        """This period and the last, each as its key and the seconds since it began."""
        number, age = divmod(time.time(), self._length)
        return [(f"{self._name}:{number - ago:.0f}", age + ago * self._length) for ago in (0, 1)]


def _spaces() -> _FadingCounts:
    return _FadingCounts("shares:spaces", SPACES)


def _players() -> _FadingCounts:
    return _FadingCounts(f"shares:space:{current_space_id()}", PLAYERS)
