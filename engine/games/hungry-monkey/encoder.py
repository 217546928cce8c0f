"""Hungry Monkey as numbers, alike at every table size. README.md lists them.

Trained bots depend on every number's place and meaning, so none may change.
"""

from array import array
from collections.abc import Sequence
from functools import lru_cache

from arena_game.contract import MOST_SEATS
from arena_game.encoder import Encoder

from .rules.cards import CARDS, DECK, MONKEY, SORT_ORDER, play_actions, run_length
from .rules.state import GANG_SIZE, ROW_SIZE
from .rules.views import UNKNOWN, HungryMonkeyEvent, HungryMonkeyView

KINDS = len(CARDS)
COPIES = len(DECK) // KINDS
MANY_CARDS = 40  # more than any draw pile has

# Where each part begins. From HAND on, a part has a number for each kind of card.
SPARROW, SNAKE, RUN, PILE_SIZE, DRAW_PILE = range(5)
HAND, TOP, PILE, DISCARDS, SEATS = range(5, 65, KINDS)
# And likewise within the numbers of one seat. A slot has one for each kind, and then for unknown.
PLAYING, HAND_SIZE, ROW_LEFT, SLOTS = range(4)
SLOT_PLACES = SORT_ORDER | {UNKNOWN: KINDS}
SEAT_SIZE = SLOTS + ROW_SIZE * len(SLOT_PLACES)
EFFECTS = {"sparrow": SPARROW, "snake": SNAKE}


class HungryMonkeyEncoder(Encoder):
    def actions(self) -> list[str]:
        slots = range(ROW_SIZE)
        plays = play_actions(DECK, None)
        return [
            *("flip", "take", "skip"),
            *(f"reveal {slot}" for slot in slots),
            *(f"swap {card} {slot}" for card in CARDS for slot in slots),
            *(f"peek +{after} {slot}" for after in range(MOST_SEATS) for slot in slots),
            *dict.fromkeys(self.listed_as(play, 0) for play in plays),
        ]

    def listed_as(self, action: str, seat: int) -> str:
        verb, *words = action.split()
        if verb == "peek":
            return f"peek +{(int(words[0]) - seat) % self.players} {words[1]}"
        if len(words) >= GANG_SIZE:  # the pile is discarded, so their order makes no difference
            return " ".join([verb, *sorted(words, key=MONKEY.__eq__)])
        return action

    def observe(
        self, view: HungryMonkeyView, events: Sequence[HungryMonkeyEvent]
    ) -> Sequence[float]:
        pile, top, effect = view["pile"], view["top"], view["effect"]
        numbers = array("f", [0]) * (SEATS + MOST_SEATS * SEAT_SIZE)
        if effect:
            numbers[EFFECTS[effect]] = 1
        if top:
            numbers[TOP + SORT_ORDER[top]] = 1
        numbers[RUN] = run_length(pile, top) / GANG_SIZE
        numbers[PILE_SIZE] = min(len(pile) / MANY_CARDS, 1)
        numbers[DRAW_PILE] = view["draw_pile"] / MANY_CARDS
        numbers[HAND : HAND + KINDS] = _shares(tuple(view["hand"]))
        numbers[PILE : PILE + KINDS] = _shares(tuple(pile))
        numbers[DISCARDS : DISCARDS + KINDS] = _shares(tuple(view["discards"]))
        for seat, row in enumerate(view["rows"]):
            if seat not in view["out"]:
                start = SEATS + (seat - view["seat"]) % self.players * SEAT_SIZE
                numbers[start : start + SEAT_SIZE] = _of_seat(view["hand_sizes"][seat], *row)
        return numbers


@lru_cache(1024)  # a move changes few of the places where cards lie
def _shares(cards: tuple[str, ...]) -> "array[float]":
    """For each kind of card, the share of its copies that are among these."""
    counts = [0] * KINDS
    for card in cards:
        counts[SORT_ORDER[card]] += 1
    return array("f", [count / COPIES for count in counts])


@lru_cache(1024)
def _of_seat(hand_size: int, *row: str | None) -> "array[float]":
    numbers = array("f", [0]) * SEAT_SIZE
    numbers[PLAYING] = 1
    numbers[HAND_SIZE] = min(hand_size / MANY_CARDS, 1)
    numbers[ROW_LEFT] = 1 - row.count(None) / ROW_SIZE
    for slot, card in enumerate(row):
        if card:
            numbers[SLOTS + slot * len(SLOT_PLACES) + SLOT_PLACES[card]] = 1
    return numbers
