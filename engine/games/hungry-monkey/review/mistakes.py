"""The kinds of mistake in Hungry Monkey."""

from ..rules.cards import ANT, MONGOOSE, MONKEY, SORT_ORDER, SPARROW, TIGER, run_length, top_animal
from ..rules.state import GANG_SIZE, HungryMonkeyState

# These are played for what they do, and not for their numbers. The first that differs is blamed.
ANIMALS_THAT_ACT = {ANT: "ants", TIGER: "tigers", MONGOOSE: "mongooses", SPARROW: "sparrows"}


def mistake(state: HungryMonkeyState, action: str, best: str) -> str:
    verb, *cards = action.split()
    if state.effect == "snake":
        return "wastes a snake's peek"
    if state.effect == "sparrow":
        return "misses a good swap" if verb == "skip" else "makes a poor swap"
    if verb == "flip":
        return "flips when it should play"
    if verb == "reveal":
        return "reveals the wrong card"
    return _mistake_in_play(state.pile, cards, best.split()[1:])


def is_small_change(action: str, other: str) -> bool:
    """Whether both play one animal, and differ only in its copies or only in their monkeys."""
    (verb, *cards), (other_verb, *others) = action.split(), other.split()
    if (verb, other_verb) != ("play", "play") or top_animal(cards) != top_animal(others):
        return False
    return sum(cards.count(card) != others.count(card) for card in {*cards, *others}) == 1


def _mistake_in_play(pile: list[str], cards: list[str], better: list[str]) -> str:
    """`better` is empty if the seat should have flipped."""
    if cards.count(MONKEY) > better.count(MONKEY):
        return "wastes monkeys"
    if not better:
        return "plays when it should flip"
    if cards.count(MONKEY) < better.count(MONKEY):
        return "holds monkeys too long"
    animal, better_animal = top_animal(cards), top_animal(better)
    if animal is None or better_animal is None or animal == better_animal:
        return "plays too few cards" if len(cards) < len(better) else "plays too many cards"
    if _is_gang(pile + better) and not _is_gang(pile + cards):
        return "misses a Gang of Four"
    for card, name in ANIMALS_THAT_ACT.items():
        if card in (animal, better_animal):
            return f"plays {name} too soon" if card == animal else f"holds {name} too long"
    is_higher = SORT_ORDER[animal] > SORT_ORDER[better_animal]
    return "plays too high a card" if is_higher else "plays too low a card"


def _is_gang(pile: list[str]) -> bool:
    return run_length(pile, top_animal(pile)) >= GANG_SIZE
