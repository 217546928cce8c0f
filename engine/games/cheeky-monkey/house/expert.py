"""house:expert for Cheeky Monkey: expectimax over the rest of its turn.

Each animal is valued apart, by its chips and by the odds on its bonus. So the rest of a turn
depends only on which animals are drawn, and there are few enough sets of them to try them all.
"""

from functools import cache, lru_cache
from itertools import permutations, takewhile
from math import exp, sqrt, tanh

from arena_kit import run
from arena_kit.cheeky_monkey import CHIP_COUNTS, State, View, sample_state

SHARPNESS = 1.4  # how surely a lead in an animal wins its bonus
LOOSE_CHIPS = 0.6  # with none left in the bag, a lead can still be stolen
RIVAL_DRAWS = 2.7  # in one turn
SWAP_CHANCE = 0.05  # that a top chip goes to a monkey
THEFT = 1.2  # the weight of chips at risk
TEMPO = 2.0  # the points that it costs to leave the rivals another turn
TOO_RISKY = 0.6  # past this chance of a bust, the search looks no further


@lru_cache(maxsize=50_000)
def advantage(animal: str, held: tuple[int, ...], in_bag: int) -> float:
    """The points by which this animal should put the first seat ahead of the average rival."""
    odds = [exp(SHARPNESS * count / sqrt(in_bag + LOOSE_CHIPS)) for count in held]
    bonus = CHIP_COUNTS[animal] / sum(odds)
    mine, *rivals = (count + bonus * chance for count, chance in zip(held, odds, strict=True))
    return mine - sum(rivals) / len(rivals)


def on_top(stack: list[str], animal: str) -> int:
    return len(list(takewhile(animal.__eq__, reversed(stack))))


class Outlook:
    """A position in the middle of a turn, as the seat to move values it."""

    def __init__(self, state: State) -> None:
        self.bag = state.bag
        self.in_bag = sum(state.bag.values())
        self.front = state.front
        self.stack, *self.rivals = state.stacks[state.seat :] + state.stacks[: state.seat]
        self._cost = {animal: self._cost_of_losing(animal) for animal in CHIP_COUNTS}

    def value(self, may_stop: bool = True, may_draw: bool = True) -> float:
        """The prospects, from −1 to 1, if the rest of the turn is played as well as it can be."""
        front = {animal: self.front.count(animal) for animal in CHIP_COUNTS}
        kept = {animal: self._worth(animal, count, 0) for animal, count in front.items()}
        lost = {animal: self._worth(animal, 0, count) for animal, count in front.items()}
        lead_if_kept = sum(kept.values())
        lead_if_lost = sum(lost.values()) - self.exposure(self.stack)
        exposure = {animal: self.exposure([*self.stack, animal]) for animal in CHIP_COUNTS}

        # What each safe draw would add. The chips that it steals leave the rivals even on a bust.
        safe = [animal for animal in CHIP_COUNTS if self.bag[animal] and not front[animal]]
        if_kept, if_lost = {}, {}
        for animal in safe:
            loot = sum(on_top(stack, animal) for stack in self.rivals)
            if_kept[animal] = self._worth(animal, 1 + loot, -1, stealing=True) - kept[animal]
            if_lost[animal] = self._worth(animal, 0, loot, stealing=True) - lost[animal]

        @cache
        def best(drawn: tuple[str, ...], may_stop: bool = True, may_draw: bool = True) -> float:
            lead = lead_if_kept + sum(if_kept[animal] for animal in drawn)
            left = self.in_bag - len(drawn)
            if not left:
                return self._prospects(lead)
            safest_top = min(exposure[animal] for animal in [*self.front, *drawn])
            stop = self._prospects(lead - TEMPO - safest_top)
            fresh = [animal for animal in safe if animal not in drawn]
            busts = left - sum(self.bag[animal] for animal in fresh)
            if not may_draw or (may_stop and busts > TOO_RISKY * left):
                return stop
            bust = self._prospects(lead_if_lost - TEMPO + sum(if_lost[animal] for animal in drawn))
            go_on = sum(self.bag[new] * best(tuple(sorted([*drawn, new]))) for new in fresh)
            draw = (busts * bust + go_on) / left
            return max(stop, draw) if may_stop else draw

        return best((), may_stop, may_draw)

    def exposure(self, stack: list[str]) -> float:
        """The points that rivals should take from the top of this stack before its next turn."""
        loss, reached, above = 0.0, 1.0, None
        draws = RIVAL_DRAWS * len(self.rivals)
        for chip in reversed(stack[-4:]):
            if chip != above:
                miss = (1 - self.bag[chip] / max(self.in_bag, 1)) ** draws
                reached *= 1 - (1 - SWAP_CHANCE) * miss
                if above:
                    reached /= 2  # the two animals must also come in the right order
            loss += reached * self._cost[chip]
            above = chip
        return THEFT * loss

    def _worth(self, animal: str, banked: int, to_bag: int, stealing: bool = False) -> float:
        """The animal's advantage once these chips have joined the own stack and the bag."""
        held = [self.stack.count(animal) + banked]
        for stack in self.rivals:
            held.append(stack.count(animal) - (on_top(stack, animal) if stealing else 0))
        return advantage(animal, tuple(held), self.bag[animal] + to_bag)

    def _cost_of_losing(self, animal: str) -> float:
        banked = self.front.count(animal) or int(animal not in self.stack)
        last_chip = self._worth(animal, banked, 0) - self._worth(animal, banked - 1, 0)
        return last_chip + 1 / len(self.rivals)

    def _prospects(self, lead: float) -> float:
        """A lead is safer as the bag empties, so late on it gambles only when it is behind."""
        return tanh(lead / (2 + 2.5 * sqrt(self.in_bag)))


def stack_safely(outlook: Outlook, legal: list[str]) -> str:
    """Finish with the three chips that leave the least to steal."""
    stack, front = outlook.stack, sorted(outlook.front)
    if "tuck" in legal and outlook.exposure(stack) < outlook.exposure(stack + front):
        return "tuck"
    tops = dict.fromkeys(permutations(front, min(len(front), 3)))
    top = min(tops, key=lambda top: outlook.exposure([*stack, *top]))
    for chip in top:
        front.remove(chip)
    return f"stack {(front or top)[0]}"


def choose(view: View, legal: list[str]) -> str:
    state = sample_state()
    outlook = Outlook(state)
    if view["stopped"]:
        return stack_safely(outlook, legal)

    def value(action: str) -> float:
        if action in ("draw", "stop"):
            return outlook.value(may_stop=action == "stop", may_draw=action == "draw")
        after = state.copy()
        after.apply(action)
        while steals := [more for more in after.legal_actions() if more.startswith("steal")]:
            after.apply(steals[0])
        return Outlook(after).value()

    return max(legal, key=value)


if __name__ == "__main__":
    run(choose)
