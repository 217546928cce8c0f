"""The kinds of mistake in Hungry Monkey."""

from ..rules.cards import ANT, MONKEY, SORT_ORDER, top_animal
from ..rules.state import HungryMonkeyState


def mistake(state: HungryMonkeyState, action: str, best: str) -> str:
    (verb, *cards), (better, *better_cards) = action.split(), best.split()
    if state.effect == "snake":
        return "wastes a snake's peek"
    if state.effect == "sparrow":
        return "misses a good swap" if verb == "skip" else "makes a poor swap"
    if verb == "flip":
        return "flips when it should play"
    if verb == "reveal":
        return "reveals the wrong card"
    if cards.count(MONKEY) > better_cards.count(MONKEY):
        return "wastes monkeys"
    animal, better_animal = top_animal(cards), top_animal(better_cards)
    if animal == ANT != better_animal:
        return "plays ants too soon"
    if better == "flip":
        return "plays when it should flip"
    if animal == better_animal and cards.count(animal or "") != better_cards.count(animal or ""):
        return (
            "plays too few copies"
            if cards.count(animal or "") < better_cards.count(animal or "")
            else "plays too many copies"
        )
    if cards.count(MONKEY) < better_cards.count(MONKEY):
        return "holds monkeys too long"
    assert animal
    assert better_animal
    if better_animal == ANT:
        return "holds ants too long"
    is_higher = SORT_ORDER[animal] > SORT_ORDER[better_animal]
    return "plays too high a card" if is_higher else "plays too low a card"
