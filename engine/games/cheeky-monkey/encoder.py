"""Cheeky Monkey as numbers, alike at every table size. README.md lists them.

Trained bots depend on every number's place and meaning, so none may change.
"""

from array import array
from collections.abc import Sequence
from functools import lru_cache

from arena_game.contract import MOST_SEATS
from arena_game.encoder import Encoder

from .rules.chips import CHIP_COUNTS
from .rules.state import STACK_ACTIONS, CheekyMonkeyEvent, CheekyMonkeyView

PLACES = {animal: place for place, animal in enumerate(CHIP_COUNTS)}
TOTALS = list(CHIP_COUNTS.values())
CHIPS = sum(TOTALS)
MANY_CHIPS = 10
SAFE_LEAD, SAFE_SCORE_LEAD = 3, 40

# Where each part begins. From BAG on, a part has a number for each animal.
STOPPED, RISK, FRONT_SIZE, AT_STAKE, BAG_SIZE, SCORE_LEAD = range(6)
BAG, ODDS, FRONT, LEAD, SEATS = range(6, 46, 8)
# And likewise within the numbers of one seat.
SEATED, SCORE, HEIGHT, RUN = range(4)
HELD, TOP, BENEATH, SEAT_SIZE = range(4, 36, 8)

Stacks = tuple[tuple[str, ...], ...]


class CheekyMonkeyEncoder(Encoder):
    def actions(self) -> list[str]:
        taking = [f"{verb} +{n}" for verb in ("steal", "swap") for n in range(1, MOST_SEATS)]
        return ["draw", "stop", "tuck", *STACK_ACTIONS.values(), *taking]

    def listed_as(self, action: str, seat: int) -> str:
        verb, _, rival = action.partition(" ")
        return f"{verb} +{(int(rival) - seat) % self.players}" if rival.isdigit() else action

    def observe(
        self, view: CheekyMonkeyView, events: Sequence[CheekyMonkeyEvent]
    ) -> Sequence[float]:
        seat, stacks, bag, front = view["seat"], view["stacks"], view["bag"], view["front"]
        numbers = _of_stacks(tuple(map(tuple, stacks[seat:] + stacks[:seat])))[:]
        in_bag, busting = sum(bag.values()), 0
        for animal, place in PLACES.items():
            if count := bag[animal]:
                numbers[BAG + place] = count / TOTALS[place]
                numbers[ODDS + place] = count / in_bag
        for animal in set(front):
            numbers[FRONT + PLACES[animal]] = 1
            busting += bag[animal]
        numbers[STOPPED] = view["stopped"]
        numbers[RISK] = risk = busting / (in_bag or 1)
        numbers[FRONT_SIZE] = size = min(len(front) / MANY_CHIPS, 1)
        numbers[AT_STAKE] = risk * size
        numbers[BAG_SIZE] = in_bag / CHIPS
        return numbers


@lru_cache(256)  # most moves leave the stacks as they were
def _of_stacks(stacks: Stacks) -> "array[float]":
    """The numbers that depend only on the stacks, of which the first is the seat's own."""
    numbers = array("f", [0]) * (SEATS + MOST_SEATS * SEAT_SIZE)
    held, seats = zip(*map(_of_stack, stacks), strict=True)
    scores = list(map(len, stacks))
    for place, counts in enumerate(zip(*held, strict=True)):
        leader, numbers[LEAD + place] = _of_animal(counts)
        if leader is not None:
            scores[leader] += TOTALS[place]
    numbers[SCORE_LEAD] = _share(scores[0] - max(scores[1:]), SAFE_SCORE_LEAD)
    start = SEATS
    for own, score in zip(seats, scores, strict=True):
        numbers[start : start + SEAT_SIZE] = own
        numbers[start + SCORE] = score / (2 * CHIPS)
        start += SEAT_SIZE
    return numbers


@lru_cache(1024)
def _of_stack(stack: tuple[str, ...]) -> tuple[list[int], "array[float]"]:
    """How many of each animal a stack has, and its seat's numbers apart from the score."""
    counts = list(map(stack.count, PLACES))
    numbers = array("f", [0]) * SEAT_SIZE
    numbers[SEATED], numbers[HEIGHT] = 1, len(stack) / CHIPS
    for place, count in enumerate(counts):
        numbers[HELD + place] = count / TOTALS[place]
    run = 0
    for animal in reversed(stack):
        if animal != stack[-1]:
            numbers[BENEATH + PLACES[animal]] = 1
            break
        run += 1
    if run:
        numbers[TOP + PLACES[stack[-1]]], numbers[RUN] = 1, run / MANY_CHIPS
    return counts, numbers


@lru_cache(1024)
def _of_animal(counts: tuple[int, ...]) -> tuple[int | None, float]:
    """The seat that has the most of an animal, unless several do, and the first seat's lead."""
    most = max(counts)
    leader = counts.index(most) if counts.count(most) == 1 else None
    return leader, _share(counts[0] - max(counts[1:]), SAFE_LEAD)


def _share(lead: int, safe: int) -> float:
    return 1 if lead > safe else -1 if lead < -safe else lead / safe
