"""What a seat can deduce about its rivals' hidden cards from the events of a game."""

from collections.abc import Sequence

from .cards import CARDS, fits, top_animal
from .state import HAND_SIZE, draw_pile_size
from .views import UNKNOWN, HungryMonkeyEvent, HungryMonkeyView

HAND = -1  # a place, as the slots 0 to 3 are
CHOICES = ("swap", "peek", "skip")  # they finish the turn that the event before began


class Clue:
    """A seat has one of these cards in one of these places. Two clues are never the same card."""

    def __init__(self, cards: set[str], places: set[int]) -> None:
        self.cards = cards
        self.places = places

    def vagueness(self) -> tuple[int, int]:
        return len(self.cards), len(self.places)


class Holding:
    """The clues to one seat's hand and row. They may say too little, but are never wrong."""

    def __init__(self) -> None:
        self.hand_size = HAND_SIZE
        self.clues: list[Clue] = []

    def play(self, cards: list[str]) -> None:
        for card in cards:
            self._strike(card, HAND)
        self.hand_size -= len(cards)
        self._close_full_hand()

    def pick_up(self, cards: list[str]) -> None:
        self.clues += [Clue({card}, {HAND}) for card in cards]
        self.hand_size += len(cards)

    def reveal(self, slot: int, card: str) -> None:
        self._strike(card, slot)
        for clue in self.clues:
            clue.places.discard(slot)
        self._close_full_hand()

    def show(self, slot: int, card: str) -> None:
        self.reveal(slot, card)
        self.clues.append(Clue({card}, {slot}))

    def swap(self, slot: int) -> None:
        """The slot's card is now in the hand, and any one card of the hand is in the slot."""
        for clue in self.clues:
            was_in_hand, was_in_slot = HAND in clue.places, slot in clue.places
            clue.places -= {HAND, slot}
            if was_in_hand:
                clue.places.add(slot)
            if was_in_slot or (was_in_hand and self.hand_size > 1):
                clue.places.add(HAND)

    def fail_to_beat(self, top: str | None) -> None:
        """Nobody takes the pile by choice, so no card in the hand fits."""
        misfits = {card for card in CARDS if not fits(card, top)}
        for clue in self.clues:
            if clue.places == {HAND}:
                clue.cards &= misfits
            elif clue.cards.isdisjoint(misfits):
                clue.places.discard(HAND)
        clueless = self.hand_size - sum(HAND in clue.places for clue in self.clues)
        self.clues += [Clue(misfits.copy(), {HAND}) for _ in range(clueless)]

    def _strike(self, card: str, place: int) -> None:
        """Drop the sharpest clue that may have meant this card, which has left this place."""
        suspects = [clue for clue in self.clues if card in clue.cards and place in clue.places]
        if suspects:
            struck = min(suspects, key=Clue.vagueness)
            self.clues.remove(struck)
            # If another of them meant it, then that one now stands for the struck one's card.
            for clue in suspects:
                clue.cards |= struck.cards
                clue.places |= struck.places

    def _close_full_hand(self) -> None:
        """Once the whole hand is accounted for, the other clues are to the row."""
        unsure = [clue for clue in self.clues if clue.places != {HAND}]
        if len(self.clues) - len(unsure) == self.hand_size:
            for clue in unsure:
                clue.places.discard(HAND)


def deduce(view: HungryMonkeyView, events: Sequence[HungryMonkeyEvent]) -> list[list[Clue]]:
    """Clues by seat. The seat's own hand is in the view, so it has clues only to its row."""
    holdings = [Holding() for _ in view["rows"]]
    draw_pile = draw_pile_size(len(holdings))
    mover = holdings[0]
    for event in events:
        verb, *words = event["action"].split()
        if verb not in CHOICES and mover.hand_size < HAND_SIZE:
            drawn = min(HAND_SIZE - mover.hand_size, draw_pile)
            mover.hand_size += drawn
            draw_pile -= drawn
        mover = holdings[event["seat"]]
        if verb == "play":
            mover.play(words)
        elif verb == "flip":
            draw_pile -= 1
        elif verb == "reveal":
            mover.reveal(int(words[0]), event["card"])
        elif verb == "take":
            mover.fail_to_beat(top_animal(event["took"]))
        elif verb == "swap":
            mover.swap(int(words[1]))
        elif verb == "peek" and "card" in event:
            holdings[int(words[0])].show(int(words[1]), event["card"])
        if "took" in event:
            mover.pick_up(event["took"])

    holdings[view["seat"]] = Holding()
    for holding, row in zip(holdings, view["rows"], strict=True):
        for slot, card in enumerate(row):
            if card and card != UNKNOWN:
                holding.show(slot, card)
    return [holding.clues for holding in holdings]
