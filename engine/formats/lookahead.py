"""Pairing a small Swiss so that its later rounds need no rematch.

Six entrants can be paired for three rounds so that those who have yet to meet form two triangles,
and then the fourth round needs a rematch.
"""

from collections import Counter
from collections.abc import Iterator, Mapping

Pair = tuple[int, int]
Pairs = frozenset[Pair]

MAX_STEPS = 100_000  # proving that there is no way out can take exponentially many


def avoid_dead_end(best: Pairs, fresh: Pairs, costs: Mapping[Pair, int], rounds: int) -> Pairs:
    """The cheapest pairing that leaves `rounds` more of `fresh` pairs, or else `best`."""
    everyone = list(range(2 * len(best)))
    steps = iter(range(MAX_STEPS))

    def pairings(allowed: Pairs, waiting: list[int]) -> Iterator[Pairs]:
        if not waiting:
            yield frozenset()
        for rival, _ in zip(waiting[1:], steps, strict=False):
            if (pair := (waiting[0], rival)) in allowed:
                for rest in pairings(allowed, [one for one in waiting if one not in pair]):
                    yield rest | {pair}

    def can_play(allowed: Pairs, rounds: int) -> bool:
        if rounds == 0:
            return True
        rivals = Counter(one for pair in allowed for one in pair)
        return all(rivals[one] >= rounds for one in everyone) and any(
            can_play(allowed - pairs, rounds - 1) for pairs in pairings(allowed, everyone)
        )

    if can_play(fresh - best, rounds):
        return best
    choices = sorted(pairings(fresh, everyone), key=lambda pairs: sum(costs[p] for p in pairs))
    return next((pairs for pairs in choices if can_play(fresh - pairs, rounds)), best)
