"""Hungry Monkey as numbers, alike at every table size. README.md lists them.

Trained bots depend on every number's place and meaning, so none may change.
"""

from collections.abc import Sequence
from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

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

# Things are counted in bytes, which is quick, and then divided by these all at once.
DIVISORS = np.array(
    [1, 1, GANG_SIZE, MANY_CARDS, MANY_CARDS]
    + [most for most in (COPIES, 1, COPIES, COPIES) for _ in CARDS]
    + [1, MANY_CARDS, ROW_SIZE, *[1] * (SEAT_SIZE - SLOTS)] * MOST_SEATS,
    np.float32,
)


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
    ) -> NDArray[np.float32]:
        pile, top, effect = view["pile"], view["top"], view["effect"]
        counts = bytearray(len(DIVISORS))
        if effect:
            counts[EFFECTS[effect]] = 1
        if top:
            counts[TOP + SORT_ORDER[top]] = 1
        counts[RUN] = run_length(pile, top)
        counts[PILE_SIZE] = min(len(pile), MANY_CARDS)
        counts[DRAW_PILE] = view["draw_pile"]
        for start, cards in (HAND, view["hand"]), (PILE, pile), (DISCARDS, view["discards"]):
            for card in cards:
                counts[start + SORT_ORDER[card]] += 1
        for seat, row in enumerate(view["rows"]):
            if seat not in view["out"]:
                start = SEATS + (seat - view["seat"]) % self.players * SEAT_SIZE
                counts[start : start + SEAT_SIZE] = _of_row(*row)
                counts[start + HAND_SIZE] = min(view["hand_sizes"][seat], MANY_CARDS)
        return np.frombuffer(counts, np.uint8).astype(np.float32) / DIVISORS


@lru_cache(1024)  # few moves change a row
def _of_row(*row: str | None) -> bytes:
    """A seat's counts, apart from the size of its hand."""
    counts = bytearray(SEAT_SIZE)
    counts[PLAYING], counts[ROW_LEFT] = 1, ROW_SIZE - row.count(None)
    for slot, card in enumerate(row):
        if card:
            counts[SLOTS + slot * len(SLOT_PLACES) + SLOT_PLACES[card]] = 1
    return bytes(counts)
