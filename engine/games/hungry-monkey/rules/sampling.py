"""From what a seat has seen to whole games that agree with it."""

import random
from collections import Counter
from collections.abc import Sequence

from arena_game.contract import RulesError

from .cards import DECK, SORT_ORDER
from .clues import HAND, deduce
from .state import HungryMonkeyState
from .views import UNKNOWN, HungryMonkeyEvent, HungryMonkeyView

ATTEMPTS = 1000  # the first nearly always succeeds


class HungryMonkeySampler:
    """Reads the events once. Each call then deals the unseen cards afresh, following the clues."""

    def __init__(self, view: HungryMonkeyView, events: Sequence[HungryMonkeyEvent]) -> None:
        self._view = view
        self._open_cards = _open_cards(view, events)
        self._known_slots = _known_slots(events)
        unseen = Counter(DECK)
        unseen.subtract([*view["hand"], *view["pile"], *view["discards"]])
        # Cards are sorted because the order of a set of strings differs between processes.
        self._clues = [
            (seat, sorted(clue.cards), sorted(clue.places))
            for seat, clues in enumerate(deduce(view, events))
            for clue in sorted(clues, key=lambda clue: len(clue.places))
        ]
        unseen.subtract(cards[0] for _, cards, _ in self._clues if len(cards) == 1)
        self._unseen = list(unseen.elements())

    def __call__(self) -> HungryMonkeyState:
        for _ in range(ATTEMPTS):
            state, unseen = self._open_cards.copy(), self._unseen.copy()
            if self._follow_clues(state, unseen):
                self._deal_the_rest(state, unseen)
                return state
        raise RulesError("No deal agrees with both this view and these events.")

    def _follow_clues(self, state: HungryMonkeyState, unseen: list[str]) -> bool:
        """Place a card for each clue, unless an earlier choice leaves it no card or no room."""
        for seat, cards, places in self._clues:
            hand, row = state.hands[seat], state.rows[seat]
            card = cards[0]
            if len(cards) > 1:
                if not (left := [card for card in unseen if card in cards]):
                    return False
                unseen.remove(card := random.choice(left))
            room = [slot for slot in places if slot != HAND and not row[slot]]
            if HAND in places:
                room += [HAND] * (self._view["hand_sizes"][seat] - len(hand))
            if not room:
                return False
            place = random.choice(room) if len(places) > 1 else places[0]
            if place == HAND:
                hand.append(card)
            else:
                row[place] = card
        return True

    def _deal_the_rest(self, state: HungryMonkeyState, unseen: list[str]) -> None:
        """What is left over lies under the Bad Kitty."""
        view = self._view
        unseen.sort(key=lambda _: random.random())  # twice as quick as shuffle
        for seat, (hand, row) in enumerate(zip(state.hands, state.rows, strict=True)):
            hand += [unseen.pop() for _ in range(view["hand_sizes"][seat] - len(hand))]
            hand.sort(key=SORT_ORDER.__getitem__)
            for slot, filled in enumerate(view["rows"][seat]):
                if filled and not row[slot]:
                    row[slot] = unseen.pop()
        state.draw_pile = unseen[: view["draw_pile"]]
        for knower, owner, slot in self._known_slots:
            state.known_rows[knower][owner][slot] = state.rows[owner][slot]


def _open_cards(view: HungryMonkeyView, events: Sequence[HungryMonkeyEvent]) -> HungryMonkeyState:
    """The game with nothing yet in the rows, the draw pile or the rivals' hands."""
    seat, rows = view["seat"], view["rows"]
    state = HungryMonkeyState(len(rows), [])
    state.seat = seat
    state.turns = view["turns"]
    state.hands[seat] = view["hand"].copy()
    state.rows = [[None] * len(row) for row in rows]
    state.known_rows = [[[card and UNKNOWN for card in row] for row in rows] for _ in rows]
    state.known_rows[seat] = list(map(list.copy, rows))
    state.pile = view["pile"].copy()
    state.discards = view["discards"].copy()
    state.out = view["out"].copy()
    state.effect = view["effect"]
    state.recall(seat, events)
    return state


def _known_slots(events: Sequence[HungryMonkeyEvent]) -> set[tuple[int, int, int]]:
    """Who knows whose slot. All can see that, though not the card."""
    known: set[tuple[int, int, int]] = set()
    for event in events:
        if event["action"].startswith(("peek", "swap")):
            verb, target, slot = event["action"].split()
            place = (int(target) if verb == "peek" else event["seat"], int(slot))
            if verb == "swap":
                known = {entry for entry in known if entry[1:] != place}
            known.add((event["seat"], *place))
    return known
