"""The kinds of mistake in Hungry Monkey."""

from ..rules.cards import ANT, MONKEY, SORT_ORDER, top_animal
from ..rules.views import Effect


def mistake(effect: Effect | None, action: str, best: str) -> str:
    verb, *cards = action.split()
    if effect == "snake":
        return "wastes a snake's peek"
    if effect == "sparrow":
        return "misses a good swap" if verb == "skip" else "makes a poor swap"
    if verb == "flip":
        return "flips when it should play"
    if verb == "reveal":
        return "reveals the wrong card"
    return _mistake_in_play(cards, best.split()[1:])


def _mistake_in_play(cards: list[str], better: list[str]) -> str:
    """`better` is empty if the seat should have flipped."""
    animal, better_animal = top_animal(cards), top_animal(better)
    if cards.count(MONKEY) > better.count(MONKEY):
        return "wastes monkeys"
    if animal == ANT != better_animal:
        return "plays ants too soon"
    if not better:
        return "plays when it should flip"
    if cards.count(MONKEY) < better.count(MONKEY):
        return "holds monkeys too long"
    if animal is None or better_animal in (None, animal):
        return "plays too few cards" if len(cards) < len(better) else "plays too many cards"
    is_higher = SORT_ORDER[animal] > SORT_ORDER[str(better_animal)]
    return "plays too high a card" if is_higher else "plays too low a card"
