"""What a seat's choices show of its way of playing.

What a card is worth depends on who holds it: a sparrow is no use to a bot that never swaps. So the
evaluator counts each seat's habits in the game so far. Past choices cannot bias the luck to come.
"""

from ..rules.cards import ANT, FITTING_ANIMALS, MONKEY, SORT_ORDER, TIGER, top_animal
from ..rules.state import HungryMonkeyState

HABITS = 9
(
    PLAYED_LOWEST,  # when it had a choice of animals
    PLAYED_HIGHER,
    PLAYED_ANTS,  # when it need not have
    PLAYED_MONKEYS,  # likewise
    FLIPPED,  # likewise
    KEPT_COPIES,
    SKIPPED,
    IMPROVED_ROW,  # by a peek at an unseen card of its own, or by swapping a high card in
    WASTED_EFFECT,  # any other peek or swap
) = range(HABITS)
LOWEST_HIGH_CARD = SORT_ORDER["7"]


def habits_shown(state: HungryMonkeyState, action: str) -> list[int]:
    """The habits that the mover shows by choosing this action."""
    verb, *words = action.split()
    if verb == "skip":
        return [SKIPPED]
    if verb == "swap":
        return [IMPROVED_ROW if SORT_ORDER[words[0]] >= LOWEST_HIGH_CARD else WASTED_EFFECT]
    if verb == "peek":
        return [IMPROVED_ROW if int(words[0]) == state.seat else WASTED_EFFECT]
    hand, fitting = state.hands[state.seat], FITTING_ANIMALS[top_animal(state.pile)]
    animals = [card for card in hand if card != ANT and card in fitting]
    if verb == "flip":
        return [FLIPPED] if animals or MONKEY in hand else []
    if verb != "play":
        return []
    shown = [PLAYED_MONKEYS] if animals and MONKEY in words else []
    if card := top_animal(words):
        if card != TIGER and words.count(card) < hand.count(card):
            shown.append(KEPT_COPIES)
        if card == ANT:
            shown += [PLAYED_ANTS] * bool(animals or MONKEY in hand)
        elif animals[0] != animals[-1]:
            shown.append(PLAYED_LOWEST if card == animals[0] else PLAYED_HIGHER)
    return shown
