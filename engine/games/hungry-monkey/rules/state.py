"""One game of Hungry Monkey in progress."""

from collections.abc import Sequence
from typing import Self

from arena_game.contract import IllegalActionError, State
from arena_game.ranking import competition_ranks

from .cards import (
    ANT,
    DECK,
    MONGOOSE,
    SNAKE,
    SORT_ORDER,
    SPARROW,
    TIGER,
    fits,
    play_actions,
    run_length,
    top_animal,
)
from .views import UNKNOWN, Effect, HungryMonkeyEvent, HungryMonkeyView, Row, as_seen_by_rivals

HAND_SIZE = 3
ROW_SIZE = 4
GANG_SIZE = 4
MAX_TURNS = 1000
CARDS_OVER_BAD_KITTY = {2: 16, 3: 24, 4: 32}  # at bigger tables it lies at the bottom


def draw_pile_size(players: int) -> int:
    """At the start of a game."""
    return CARDS_OVER_BAD_KITTY.get(players, len(DECK) - players * (HAND_SIZE + ROW_SIZE))


class HungryMonkeyState(State):
    """To start from another position, set the public attributes before the first call."""

    def __init__(self, players: int, deck: list[str]) -> None:
        self.players = players
        self.seat = 0
        self.over = False
        self.actions = []
        self.chance = deck
        self.turns = 0
        self.hands: list[list[str]] = [[] for _ in range(players)]  # each kept sorted
        self.rows: list[Row] = []
        share = HAND_SIZE + ROW_SIZE
        for seat in range(players):
            cards = deck[seat * share : (seat + 1) * share]
            self._add_to_hand(seat, cards[:HAND_SIZE])
            self.rows.append(list(cards[HAND_SIZE:]))
        # known_rows[seat] is all the rows as that seat knows them.
        self.known_rows: list[list[Row]] = [
            [[UNKNOWN] * ROW_SIZE for _ in range(players)] for _ in range(players)
        ]
        self.draw_pile = deck[players * share :][: draw_pile_size(players)]  # next first
        self.pile: list[str] = []
        self.discards: list[str] = []
        self.out: list[int] = []
        self.effect: Effect | None = None
        self._events: list[list[HungryMonkeyEvent]] = [[] for _ in range(players)]
        self._legal: tuple[str, ...] | None = None

    def legal_actions(self) -> tuple[str, ...]:
        if self._legal is None:
            self._legal = () if self.over else tuple(self._list_actions())
        return self._legal

    def apply(self, action: str) -> None:
        if action not in (self._legal or self.legal_actions()):
            raise IllegalActionError(f"{action!r:.60} is not a legal action.")
        seat = self.seat
        event: HungryMonkeyEvent = {"seat": seat, "action": action}
        seen_by_rivals = event
        verb, *words = action.split()
        if verb == "play":
            self._play(words, event)
        elif verb == "flip":
            self._turn_up(self.draw_pile.pop(0), event)
        elif verb == "reveal":
            self._turn_up(self._replace_slot(int(words[0]), None), event)
        elif verb == "take":
            self._take_pile(event)
        elif verb == "swap":
            event["card"] = self._swap(words[0], int(words[1]))
            seen_by_rivals = as_seen_by_rivals(event)
        elif verb == "peek":
            event["card"] = self._peek(int(words[0]), int(words[1]))
            seen_by_rivals = as_seen_by_rivals(event)
        else:
            self._end_turn()
        self.actions.append(action)
        for events in self._events:
            events.append(seen_by_rivals)
        self._events[seat][-1] = event
        self._legal = None

    def copy(self) -> Self:
        twin = object.__new__(type(self))
        twin.players = self.players
        twin.seat = self.seat
        twin.over = self.over
        twin.actions = self.actions.copy()
        twin.chance = self.chance
        twin.turns = self.turns
        twin.hands = list(map(list.copy, self.hands))
        twin.rows = list(map(list.copy, self.rows))
        twin.known_rows = [list(map(list.copy, rows)) for rows in self.known_rows]
        twin.draw_pile = self.draw_pile.copy()
        twin.pile = self.pile.copy()
        twin.discards = self.discards.copy()
        twin.out = self.out.copy()
        twin.effect = self.effect
        twin._events = list(map(list.copy, self._events))
        twin._legal = None
        return twin

    def recall(self, seat: int, events: Sequence[HungryMonkeyEvent]) -> None:
        """Take one seat's events as the past of a position that was set out."""
        self.actions = [event["action"] for event in events]
        public = list(map(as_seen_by_rivals, events))
        self._events = [list(events if other == seat else public) for other in range(self.players)]

    def uncopied_view(self, seat: int) -> HungryMonkeyView:
        return {
            "seat": seat,
            "turns": self.turns,
            "hand": self.hands[seat],
            "pile": self.pile,
            "top": top_animal(self.pile),
            "discards": self.discards,
            "draw_pile": len(self.draw_pile),
            "hand_sizes": list(map(len, self.hands)),
            "rows": self.known_rows[seat],
            "out": self.out,
            "effect": self.effect,
        }

    def view(self, seat: int) -> HungryMonkeyView:
        view = self.uncopied_view(seat)
        for key in ("hand", "pile", "discards", "out"):
            view[key] = view[key].copy()
        view["rows"] = list(map(list.copy, view["rows"]))
        return view

    def events(self, seat: int, since: int = 0) -> list[HungryMonkeyEvent]:
        return self._events[seat][since:]

    def ranks(self) -> list[int]:
        # Seats that are out count up to −1, so they come before any number of cards.
        return competition_ranks(
            [
                self.out.index(seat) - len(self.out)
                if seat in self.out
                else len(self.hands[seat]) + len(self._filled_slots(seat))
                for seat in range(self.players)
            ]
        )

    def _list_actions(self) -> list[str]:
        hand = self.hands[self.seat]
        if self.effect == "sparrow":
            slots = self._filled_slots(self.seat)
            swaps = [f"swap {card} {slot}" for card in dict.fromkeys(hand) for slot in slots]
            return [*swaps, "skip"]
        if self.effect == "snake":
            seats = range(self.players)
            peeks = [f"peek {seat} {slot}" for seat in seats for slot in self._filled_slots(seat)]
            return [*peeks, "skip"]
        if hand:
            actions = play_actions(hand, top_animal(self.pile))
        else:
            actions = [f"reveal {slot}" for slot in self._filled_slots(self.seat)]
        if self.draw_pile:
            actions.append("flip")
        return actions or ["take"]

    def _filled_slots(self, seat: int) -> list[int]:
        return [slot for slot, card in enumerate(self.rows[seat]) if card]

    def _play(self, cards: list[str], event: HungryMonkeyEvent) -> None:
        for card in cards:
            self.hands[self.seat].remove(card)
        self.pile += cards
        self._resolve(event)

    def _turn_up(self, card: str, event: HungryMonkeyEvent) -> None:
        event["card"] = card
        fitted = fits(card, top_animal(self.pile))
        self.pile.append(card)
        if fitted:
            self._resolve(event)
        else:
            self._take_pile(event)

    def _take_pile(self, event: HungryMonkeyEvent) -> None:
        self._pick_up(len(self.pile), event)
        self._end_turn()

    def _resolve(self, event: HungryMonkeyEvent) -> None:
        top = top_animal(self.pile)
        run = run_length(self.pile, top)
        hand, row = self.hands[self.seat], self.rows[self.seat]
        if run >= GANG_SIZE or top == TIGER:
            event["cleared"] = True
            self.discards += self.pile
            self.pile = []
            self._end_turn(moves_again=run >= GANG_SIZE)
        elif top == ANT and run < len(self.pile):
            self._pick_up(len(self.pile) - run, event)
            self._end_turn()
        elif top == SPARROW and hand and any(row):
            self.effect = "sparrow"
        elif top == SNAKE and (hand or any(row)) and any(map(any, self.rows)):
            self.effect = "snake"
        else:
            self._end_turn(moves_again=top == MONGOOSE)

    def _swap(self, card: str, slot: int) -> str:
        hand = self.hands[self.seat]
        gained = self._replace_slot(slot, hand.pop(hand.index(card)))
        self._add_to_hand(self.seat, [gained])
        self._end_turn()
        return gained

    def _peek(self, owner: int, slot: int) -> str:
        card = self.known_rows[self.seat][owner][slot] = self.rows[owner][slot]
        assert card is not None
        self._end_turn()
        return card

    def _replace_slot(self, slot: int, card: str | None) -> str:
        """Put a card that only its owner knows, or none, in the place of a face-down card."""
        seat = self.seat
        previous, self.rows[seat][slot] = self.rows[seat][slot], card
        for rows in self.known_rows:
            rows[seat][slot] = UNKNOWN if card else None
        self.known_rows[seat][seat][slot] = card
        assert previous is not None
        return previous

    def _pick_up(self, count: int, event: HungryMonkeyEvent) -> None:
        """Take cards from the bottom of the pile into the hand."""
        event["took"], self.pile = self.pile[:count], self.pile[count:]
        self._add_to_hand(self.seat, event["took"])

    def _add_to_hand(self, seat: int, cards: list[str]) -> None:
        self.hands[seat] += cards
        self.hands[seat].sort(key=SORT_ORDER.__getitem__)

    def _end_turn(self, moves_again: bool = False) -> None:
        seat = self.seat
        hand = self.hands[seat]
        if self.draw_pile and (missing := HAND_SIZE - len(hand)) > 0:
            self._add_to_hand(seat, self.draw_pile[:missing])
            del self.draw_pile[:missing]
        if not hand and not any(self.rows[seat]):
            self.out.append(seat)
        self.effect = None
        self.turns += 1
        self.over = len(self.out) == self.players - 1 or self.turns >= MAX_TURNS
        if not moves_again:
            seat = (seat + 1) % self.players
        while seat in self.out:
            seat = (seat + 1) % self.players
        self.seat = seat
