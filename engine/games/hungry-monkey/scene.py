"""Hungry Monkey for the viewer, whose viewer/drawing.js draws these boards."""

from collections.abc import Sequence
from functools import cache

from engine.replay.frames import Board, Choice, Flight
from engine.replay.scene import Scene, counted, listed

from .rules.cards import MONGOOSE, MONKEY, run_length, top_animal
from .rules.state import GANG_SIZE, HungryMonkeyState
from .rules.views import UNKNOWN, HungryMonkeyEvent, HungryMonkeyView

# The rules leave 4, 5, 6, 9 and 10 unnamed, so those animals are the arena's own.
NAMES = {
    "1": "ant",
    "2": "sparrow",
    "3": "snake",
    "4": "frog",
    "5": "rabbit",
    "6": "owl",
    "7": "mongoose",
    "8": "buffalo",
    "9": "crocodile",
    "10": "bear",
    "11": "tiger",
    MONKEY: "monkey",
}
HANDS = [f"hand {seat}" for seat in range(6)]
ROWS = [f"row {seat}" for seat in range(6)]


class HungryMonkeyScene(Scene):
    opening = "The cards are dealt."

    def board(self, view: HungryMonkeyView) -> Board:
        board: Board = {
            "pile": view["pile"],
            "top": view["top"],
            "discards": view["discards"],
            "draw": view["draw_pile"],
            "next": UNKNOWN if view["draw_pile"] else None,
            "out": view["out"],
            "effect": view["effect"],
        }
        for seat, size in enumerate(view["hand_sizes"]):
            board[HANDS[seat]] = [UNKNOWN] * size
            board[ROWS[seat]] = view["rows"][seat]
        board[HANDS[view["seat"]]] = view["hand"]
        return board

    def whole_board(self, state: HungryMonkeyState) -> Board:
        board = self.board(state.view(0))
        board["next"] = state.draw_pile[0] if state.draw_pile else None
        for seat in range(state.players):
            board[HANDS[seat]] = list(state.hands[seat])
            board[ROWS[seat]] = list(state.rows[seat])
        return board

    def tell(
        self, before: Board, event: HungryMonkeyEvent, after: Board
    ) -> tuple[str, list[Flight]]:
        seat, card = event["seat"], event.get("card")
        hand = HANDS[seat]
        verb, *words = event["action"].split()
        flights: list[Flight] = []
        match verb:
            case "play":
                deeds = [f"plays {_play_in_words(*words)}"]
                deeds += _lay(words, hand, before, event, after, flights)
            case "flip":
                deeds = [f"flips {_named(event['card'])}"]
                deeds += _lay([event["card"]], "draw", before, event, after, flights)
            case "reveal":
                deeds = [f"reveals {_named(event['card'])} in slot {words[0]}"]
                slot = f"slot {seat} {words[0]}"
                deeds += _lay([event["card"]], slot, before, event, after, flights)
            case "take":
                deeds = ["cannot play", f"picks up {counted(len(before['pile']), 'card')}"]
                flights.append(Flight(before["pile"], ("pile", hand)))
            case "swap":
                slot, gained = f"slot {seat} {words[1]}", _named(card) if card else "the one"
                deeds = [f"swaps {_named(words[0])} for {gained} in slot {words[1]}"]
                flights += Flight(words[:1], (hand, slot)), Flight([card or UNKNOWN], (slot, hand))
            case "peek":
                whose = "its own" if int(words[0]) == seat else f"seat {words[0]}’s"
                deeds = [f"peeks at {whose} slot {words[1]}"]
                deeds += [f"sees {_named(card)}"] if card else []
                slot = f"slot {words[0]} {words[1]}"
                flights.append(Flight([card or UNKNOWN], (slot, hand, slot)))
            case _:
                deeds = ["does not swap" if before["effect"] == "sparrow" else "does not peek"]
        if card and "took" in event and not after["pile"]:
            deeds[0] += ", which does not fit,"
        if drawn := before["draw"] - after["draw"] - (verb == "flip"):
            flights.append(Flight([UNKNOWN] * drawn, ("draw", hand)))
        if seat in after["out"]:
            deeds.append("is out")
        return listed(deeds), flights

    def choices(self, seat: int, action: str) -> list[Choice]:
        verb, *words = action.split()
        match verb:
            case "play":
                picks = [f"hand {seat} {card}" for card in words]
                return [Choice(action, f"Play {' '.join(words)}", picks)]
            case "flip":
                return [Choice(action, "Flip"), Choice(action, "Flip the next card", ["draw"])]
            case "reveal":
                return [Choice(action, f"Reveal slot {words[0]}", [f"slot {seat} {words[0]}"])]
            case "take":
                return [Choice(action, "Take the pile"), Choice(action, "Take the pile", ["pile"])]
            case "swap":
                picks = [f"hand {seat} {words[0]}", f"slot {seat} {words[1]}"]
                return [Choice(action, f"Swap {words[0]} for slot {words[1]}", picks)]
            case "peek":
                label = f"Peek at seat {words[0]}’s slot {words[1]}"
                return [Choice(action, label, [f"slot {words[0]} {words[1]}"])]
            case _:
                return [Choice(action, "Skip")]

    def prompt(self, legal: Sequence[str]) -> str:
        verbs = {action.split()[0] for action in legal}
        for verb, prompt in (
            ("play", "Pick your cards in the order that they go on the pile."),
            ("swap", "To swap, pick a card in your hand and then one in your row."),
            ("peek", "Pick any face-down card to peek at it."),
            ("reveal", "Pick one of your face-down cards."),
        ):
            if verb in verbs:
                return prompt
        return "No card in your hand fits."


def _lay(
    cards: list[str],
    source: str,
    before: Board,
    event: HungryMonkeyEvent,
    after: Board,
    flights: list[Flight],
) -> list[str]:
    """Tell what came of laying cards on the pile, and add their flights."""
    seat, pile, took = event["seat"], before["pile"], event.get("took")
    again = [] if seat in after["out"] else ["moves again"]
    if after["pile"]:
        flights.append(Flight(cards, (source, "pile")))
        if took:
            flights.insert(0, Flight(took, ("pile", "pile", HANDS[seat])))
            return [f"picks up {counted(len(took), 'card')} from under the run"]
        return again if after["top"] == MONGOOSE else []

    goal = HANDS[seat] if took else "discards"
    flights.append(Flight(pile, ("pile", "pile", "pile", goal)))
    flights.append(Flight(cards, (source, "pile", "pile", goal)))
    if took:
        return [f"picks up {counted(len(took), 'card')}"]
    pile = pile + cards
    if run_length(pile, top_animal(pile)) >= GANG_SIZE:
        return ["clears the pile with a Gang of Four", *again]
    return ["clears the pile"]


@cache
def _named(card: str, count: int = 1) -> str:
    if card == UNKNOWN:
        return "a card"
    animals = counted(count, NAMES[card], "buffaloes" if NAMES[card] == "buffalo" else "")
    return animals if card == MONKEY else f"{animals}\N{NO-BREAK SPACE}({card})"


@cache
def _play_in_words(*cards: str) -> str:
    group = [card for card in cards if card != MONKEY]
    if not group:
        return _named(MONKEY, len(cards))
    under = cards.index(group[0])
    over = len(cards) - under - len(group)
    monkeys = [
        f"{_named(MONKEY, count)} {place}"
        for count, place in ((under, "under"), (over, "over"))
        if count
    ]
    return _named(group[0], len(group)) + (f" with {listed(monkeys)}" if monkeys else "")
