"""house:expert for Hungry Monkey: it plays out its own turn, and values the cards it is left with.

The game is won in the face-down row. So it saves its best cards, uses sparrows to put them there,
and leaves on top of the pile what the next rival is least likely to beat. The weights were fitted
by policy gradient, in games against house:greedy and against itself.
"""

import random
from collections import Counter
from functools import reduce
from operator import and_

from arena_kit import run
from arena_kit.hungry_monkey import (
    ANT,
    CARDS,
    DECK,
    GANG_SIZE,
    HAND_SIZE,
    MONGOOSE,
    MONKEY,
    SNAKE,
    SPARROW,
    TIGER,
    UNKNOWN,
    View,
    fits,
    run_length,
    sample_state,
    top_animal,
)

Cards = list[str]


def by_card(*weights: float) -> dict[str, float]:
    """For the animals 1 to 11, the monkey, and a card not yet seen."""
    return dict(zip([*CARDS, UNKNOWN], weights, strict=True))


IN_HAND_EARLY = by_card(-4.6, -2.2, -2.3, -2.3, -1.4, 0, 4.4, 0.5, 7.5, 7.3, 3.4, 11.9, 5.6)
IN_HAND_LATE = by_card(-9.2, -8.6, -8.7, -8.6, -7.4, -5.7, -0.2, -3.7, 1.4, 4.8, -2.7, 7.5, 4.2)
IN_ROW = by_card(-8, -6.9, -5.2, -5, -3.5, -3.5, -1.9, -2, -1.2, 9.2, 7.6, 13.7, 5)
ON_TOP = {"1": -0.6, "2": 3.6, "3": 2.6, "4": 2.5, "5": 2, "6": 2, "8": 1, "9": 1.7, "10": -2.6}
EMPTY_PILE = -4.3
EMPTY_HAND = 12.9
GOING_OUT = 60.0
EXTRA_MOVE = 4.5
PICKING_UP = -5.8
PEEK = 1.8
PILED_ANIMAL = 1.3  # for each kind of card in the pile that the rival faces
DUMPED_ANIMAL = 2.2  # and again if the rival must take it
LAST_STAND = 15.7  # for making the rival take the pile, divided by the cards that it has left

SAMPLES = 12
PATIENCE = 40  # turns for each seat; few games last longer


class Planner:
    """Values a move by where the turn ends.

    A `row` lists only the cards that are left. With `deep`, an extra move is played out too.
    """

    def __init__(self, view: View) -> None:
        self.early = view["draw_pile"] > 0
        seat, seats = view["seat"], len(view["rows"])
        rivals = [(seat + step) % seats for step in range(1, seats)]
        self.rival = next(rival for rival in rivals if rival not in view["out"])
        rival_row = view["rows"][self.rival]
        self.rival_cards = view["hand_sizes"][self.rival] + sum(map(bool, rival_row))

        worlds = [sample_state() for _ in range(SAMPLES)]
        # With no hand, the rival turns up a card of its row.
        self.rival_hands = [
            set(world.hands[self.rival] or [next(filter(None, world.rows[self.rival]))])
            for world in worlds
        ]
        unseen = Counter(DECK) - Counter(view["hand"] + view["pile"] + view["discards"])
        unseen -= Counter(card for row in view["rows"] for card in row if card)
        for rival in rivals:
            unseen -= reduce(and_, (Counter(world.hands[rival]) for world in worlds))
        self.odds = {card: count / unseen.total() for card, count in unseen.items()}
        self._stuck: dict[str, float] = {}

    def worth(self, hand: Cards, row: Cards) -> float:
        """Copies of an animal count once, as they leave together. Tigers and monkeys all count."""
        weights = IN_HAND_EARLY if self.early else IN_HAND_LATE
        value = sum(IN_ROW[card] for card in row)
        for card in dict.fromkeys(hand):
            value += weights[card] * (hand.count(card) if card in (TIGER, MONKEY) else 1)
        if self.early:
            return value + weights[UNKNOWN] * max(HAND_SIZE - len(hand), 0)
        return value if hand else value + EMPTY_HAND

    def play(self, cards: Cards, hand: Cards, row: Cards, pile: Cards, deep: bool) -> float:
        return self._resolve(without(hand, cards), row, pile + cards, deep)

    def reveal(self, card: str, hand: Cards, row: Cards, pile: Cards, deep: bool) -> float:
        return self.turn_up(card, hand, without(row, [card]), pile, deep)

    def turn_up(self, card: str, hand: Cards, row: Cards, pile: Cards, deep: bool) -> float:
        if card == UNKNOWN:
            return sum(p * self.turn_up(c, hand, row, pile, False) for c, p in self.odds.items())
        if fits(card, top_animal(pile)):
            return self._resolve(hand, row, [*pile, card], deep)
        return self.worth([*hand, *pile, card], row) + PICKING_UP

    def swap(self, card: str, face_down: str, hand: Cards, row: Cards) -> float:
        return self.worth([*without(hand, [card]), face_down], [*without(row, [face_down]), card])

    def _resolve(self, hand: Cards, row: Cards, pile: Cards, deep: bool) -> float:
        top = top_animal(pile)
        length = run_length(pile, top)
        gang = length >= GANG_SIZE
        if top == ANT and not gang:
            hand, pile = hand + pile[:-length], pile[-length:]
        if not (hand or row or self.early):
            return GOING_OUT
        if gang or top == MONGOOSE:
            return self._move_again(hand, row, [] if gang else pile, deep)
        value = self.worth(hand, row)
        if top == SPARROW:
            swaps = (self.swap(card, down, hand, row) for card in set(hand) for down in set(row))
            value = max([value, *swaps])
        elif top == SNAKE and UNKNOWN in row:
            value += PEEK
        return value + (EMPTY_PILE if top is None or top == TIGER else self._pressure(top, pile))

    def _move_again(self, hand: Cards, row: Cards, pile: Cards, deep: bool) -> float:
        """Look one extra move ahead, unless cards still to be drawn would blur it."""
        if self.early or not deep:
            return self.worth(hand, row) + EXTRA_MOVE
        if not hand:
            return max(self.reveal(card, hand, row, pile, False) for card in set(row))
        top = top_animal(pile)
        plays = [[c] * (1 if c == MONKEY else hand.count(c)) for c in set(hand) if fits(c, top)]
        if not plays:
            return self.worth(hand + pile, row) + PICKING_UP
        return max(self.play(cards, hand, row, pile, False) for cards in plays)

    def _pressure(self, top: str, pile: Cards) -> float:
        """What it is worth to leave this pile to the next rival."""
        if top not in self._stuck:
            answers = {card for card in CARDS if card != ANT and fits(card, top)}
            self._stuck[top] = sum(map(answers.isdisjoint, self.rival_hands)) / SAMPLES
        kinds = len(set(pile))
        if_stuck = DUMPED_ANIMAL * kinds + LAST_STAND / self.rival_cards
        return ON_TOP[top] + PILED_ANIMAL * kinds + self._stuck[top] * if_stuck


def without(cards: Cards, gone: Cards) -> Cards:
    left = cards.copy()
    for card in gone:
        left.remove(card)
    return left


def best_peek(view: View) -> str:
    """An unknown card of its own row, or else of the rival that moves soonest."""
    seats = len(view["rows"])
    for step in range(seats):
        owner = (view["seat"] + step) % seats
        if UNKNOWN in view["rows"][owner]:
            return f"peek {owner} {view['rows'][owner].index(UNKNOWN)}"
    return "skip"


def worth_a_look(action: str, hand: Cards) -> bool:
    """A big hand allows hundreds of plays, most of which differ only in their monkeys."""
    verb, *cards = action.split()
    if verb != "play" or MONKEY not in cards or set(cards) == {MONKEY}:
        return True
    return cards[0] != MONKEY and (len(cards) <= GANG_SIZE or len(cards) == len(hand))


def choose(view: View, legal: list[str]) -> str:
    if view["effect"] == "snake":
        return best_peek(view)
    planner = Planner(view)
    hand, pile = view["hand"], view["pile"]
    slots = {str(slot): card for slot, card in enumerate(view["rows"][view["seat"]]) if card}
    row = list(slots.values())

    def value(action: str) -> float:
        match action.split():
            case ["play", *cards]:
                return planner.play(cards, hand, row, pile, deep=True)
            case ["reveal", slot]:
                return planner.reveal(slots[slot], hand, row, pile, deep=True)
            case ["flip"]:
                return planner.turn_up(UNKNOWN, hand, row, pile, deep=False)
            case ["swap", card, slot]:
                return planner.swap(card, slots[slot], hand, row)
            case _:
                return planner.worth(hand, row)

    # Two careful bots can pass the same cards to and fro for ever. Growing noise ends that.
    noise = max(view["turns"] - PATIENCE * len(view["rows"]), 0) / 4
    actions = [action for action in legal if worth_a_look(action, hand)]
    return max(actions, key=lambda action: value(action) + noise * random.random())


if __name__ == "__main__":
    run(choose)
