"""The 72 cards, and what may be played on a pile."""

from collections.abc import Sequence
from functools import cache

ANT, SPARROW, SNAKE, MONGOOSE, BUFFALO, TIGER, MONKEY = "1", "2", "3", "7", "8", "11", "M"
ANIMALS = tuple(str(number) for number in range(1, 12))
CARDS = (*ANIMALS, MONKEY)
DECK = tuple(card for card in CARDS for _ in range(6))
SORT_ORDER = {card: place for place, card in enumerate(CARDS)}


def fits(card: str, top: str | None) -> bool:
    """Whether the card may go on a pile with this top animal."""
    if card in (MONKEY, ANT) or top is None:
        return True
    return int(card) <= int(top) if top == BUFFALO else int(card) >= int(top)


FITTING_ANIMALS = {
    top: frozenset(animal for animal in ANIMALS if fits(animal, top)) for top in (None, *ANIMALS)
}


def top_animal(pile: Sequence[str]) -> str | None:
    """The highest-lying card that is not a monkey."""
    for card in reversed(pile):
        if card != MONKEY:
            return card
    return None


def run_length(pile: Sequence[str], top: str | None) -> int:
    """How many cards on top of the pile are its top animal or monkeys, without a break."""
    length = 0
    for card in reversed(pile):
        if card != top and card != MONKEY:
            break
        length += 1
    return length


def play_actions(hand: Sequence[str], top: str | None) -> list[str]:
    """Every `play` action that a sorted hand allows on this top animal."""
    monkeys = hand.count(MONKEY)
    fitting = FITTING_ANIMALS[top]
    actions: list[str] = []
    previous = None
    for card in hand:
        if card != previous and card in fitting:
            actions += _plays_of(card, hand.count(card), monkeys)
            previous = card
    if monkeys:
        actions += _plays_of(MONKEY, monkeys, 0)
    return actions


@cache
def _plays_of(card: str, copies: int, monkeys: int) -> tuple[str, ...]:
    """Each monkey lies under or over the whole group."""
    return tuple(
        " ".join(["play", *[MONKEY] * under, *[card] * group, *[MONKEY] * (used - under)])
        for group in range(1, copies + 1)
        for used in range(monkeys + 1)
        for under in range(used + 1)
    )
