"""Quick players, whose games the evaluator is fitted on. Each game has new ones, drawn by lot."""

import random

from engine.luck.features import Floats

from ..house import expert
from ..rules.cards import ANT, CARDS, FITTING_ANIMALS, MONKEY, TIGER, top_animal
from ..rules.state import HungryMonkeyState
from ..rules.views import UNKNOWN
from .endings.ways import LOWEST_FIRST, PLANNING, way_of
from .positions import ONE_CARD, Position

ANSWERS = {top: {*animals, MONKEY} - {ANT} for top, animals in FITTING_ANIMALS.items()}
PRECIOUS = {"7", "9", "10", TIGER, MONKEY}  # a planner may rather flip than play one of these


class Player:
    """Moves at random for a share of its moves, and otherwise by `prefer`."""

    def __init__(self, rng: random.Random, careless: float) -> None:
        self.rng = rng
        self.careless = careless

    def choose(self, position: Position) -> str:
        legal = position.state.legal_actions()
        if len(legal) == 1 or self.rng.random() < self.careless:
            return self.rng.choice(legal)
        return self.prefer(position)

    def prefer(self, position: Position) -> str:
        return self.rng.choice(position.state.legal_actions())

    def way(self) -> Floats:
        """How it plays a practice game's endings."""
        return way_of()


class OrderPlayer(Player):
    """Sheds its cards in a fixed order, which is roughly from low to high."""

    def __init__(self, rng: random.Random, careless: float) -> None:
        super().__init__(rng, careless)
        disorder = rng.choice([0, 0, 0.7, 2])
        places = {card: place + rng.gauss(0, disorder) for place, card in enumerate(CARDS)}
        places[ANT] = rng.choice([20, 20, 20, 10.5])
        self.order = sorted(CARDS, key=places.__getitem__)
        self.uses_effects = rng.random() < 0.4

    def prefer(self, position: Position) -> str:
        state = position.state
        legal, hand = state.legal_actions(), state.hands[state.seat]
        if state.effect:
            return self._use_effect(state) if self.uses_effects else "skip"
        if not hand:
            row, answers = state.known_rows[state.seat][state.seat], ANSWERS[top_animal(state.pile)]
            slots = [slot for slot, card in enumerate(row) if card]
            best = max(slots, key=lambda slot: 2 * (row[slot] in answers) + (row[slot] == UNKNOWN))
            return f"reveal {best}"
        for card in self.order:
            if card in hand and f"play {card}" in legal:
                return "play" + f" {card}" * (1 if card == MONKEY else hand.count(card))
        return "flip"

    def way(self) -> Floats:
        plays = [30 - 5 * self.order.index(card) for card in CARDS]
        way = way_of(LOWEST_FIRST, plays=[*plays, 0])
        if not self.uses_effects:
            return way
        gives = [(3 * kind - 4) * (card in PRECIOUS) for kind, card in enumerate(CARDS)]
        return way_of(way, gives=[*gives, 10], gains_known_card=-30, picks_up=-6)

    def _use_effect(self, state: HungryMonkeyState) -> str:
        row = state.known_rows[state.seat][state.seat]
        if UNKNOWN not in row:
            return "skip"
        if state.effect == "snake":
            return f"peek {state.seat} {row.index(UNKNOWN)}"
        best = state.hands[state.seat][-1]
        return f"swap {best} {row.index(UNKNOWN)}" if best in PRECIOUS else "skip"


class PlanningPlayer(Player):
    """Plans its turn as house:expert does, but samples nothing, and has likings of its own."""

    def __init__(self, rng: random.Random, careless: float) -> None:
        super().__init__(rng, careless)
        spread = rng.choice([0, 0.5, 1.5])
        self.liking = {card: rng.gauss(0, spread) for card in CARDS}

    def prefer(self, position: Position) -> str:
        state = position.state
        view = state.uncopied_view(state.seat)
        if state.effect == "snake":
            return expert.best_peek(view)
        hand, pile, slots = view["hand"], view["pile"], view["rows"][state.seat]
        row = [card for card in slots if card]
        if not hand and len(set(row)) == 1:
            return state.legal_actions()[0]
        planner = _QuickPlanner(position)
        values: dict[str, float] = {}
        if state.effect:
            values["skip"] = planner.worth(hand, row)
            for card in dict.fromkeys(hand):
                for down in dict.fromkeys(row):
                    values[f"swap {card} {slots.index(down)}"] = planner.swap(card, down, hand, row)
        elif not hand:
            for down in dict.fromkeys(row):
                values[f"reveal {slots.index(down)}"] = planner.reveal(down, hand, row, pile, True)
        else:
            for action in state.legal_actions():
                if self._is_sensible(cards := action.split()[1:], hand, action):
                    value = planner.play(cards, hand, row, pile, deep=True)
                    values[action] = value + self.liking[cards[0]]
            if not values:
                return "flip"
            if state.draw_pile and max(values, key=values.__getitem__).split()[1] in {
                *PRECIOUS,
                ANT,
            }:
                values["flip"] = planner.turn_up(UNKNOWN, hand, row, pile, deep=False)
        noise = 0.3 + max(state.turns - expert.PATIENCE * state.players, 0) / 4
        return max(values, key=lambda action: values[action] + noise * self.rng.random())

    def way(self) -> Floats:
        return self.rng.uniform(1, 2.5) * way_of(PLANNING, plays=[*self.liking.values(), 0])

    def _is_sensible(self, cards: list[str], hand: list[str], action: str) -> bool:
        """Copies of most animals are best shed together."""
        if not cards or not expert.worth_a_look(action, hand):
            return False
        return cards[0] in PRECIOUS or cards.count(cards[0]) == hand.count(cards[0])


class _QuickPlanner(expert.Planner):
    def __init__(self, position: Position) -> None:
        state = position.state
        self.early = bool(state.draw_pile)
        self.rival = (state.seat + 1) % state.players
        while self.rival in state.out:
            self.rival = (self.rival + 1) % state.players
        hand = state.hands[self.rival]
        self.rival_cards = len(hand) + sum(map(bool, state.rows[self.rival]))
        unknown = position.unknown_cards()
        total = max(sum(unknown), 1)
        self.odds = {card: count / total for card, count in zip(CARDS, unknown, strict=True)}
        seen = [card for card in hand if position.shown[self.rival] & ONE_CARD[card]]
        self._stuck = _Stuck(seen, len(hand) - len(seen) if hand else 1)


class _Stuck(dict[str, float]):
    """By top animal, the chance that a rival cannot answer it."""

    def __init__(self, seen: list[str], hidden: int) -> None:
        self.seen, self.hidden = seen, hidden

    def __contains__(self, top: object) -> bool:
        return True

    def __missing__(self, top: str) -> float:
        answers = ANSWERS[top]
        return answers.isdisjoint(self.seen) * (1 - len(answers) / len(CARDS)) ** self.hidden


def draw_table(players: int, rng: random.Random) -> list[Player]:
    """Most tables hold players of one kind, since close contests matter most."""
    kinds, weights = [PlanningPlayer, OrderPlayer, Player], [66, 31, 3]
    [usual] = rng.choices(kinds, weights)
    seated = rng.choices([usual, *kinds], [150, *weights], k=players)
    return [kind(rng, careless=rng.choice([0, 0, 0, 0, 0.02, 0.05, 0.2])) for kind in seated]
