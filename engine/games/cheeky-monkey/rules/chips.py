"""The 52 chips, and the ways of deciding which one leaves the bag next."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import tee
from typing import Protocol

from arena_game.chance import block_of_numbers
from arena_game.contract import RulesError

MONKEY = "monkey"
CHIP_COUNTS = {
    "elephant": 3,
    "seal": 4,
    "giraffe": 5,
    "zebra": 6,
    "kangaroo": 7,
    "warthog": 8,
    "dingo": 9,
    MONKEY: 10,
}
EMPTY_BAG = dict.fromkeys(CHIP_COUNTS, 0)
CHIPS = [(animal, copy) for animal, total in CHIP_COUNTS.items() for copy in range(total)]


class Draws(Protocol):
    def next_chip(self, turn: int, bag: dict[str, int]) -> str:
        """Name a chip that is in the bag. The caller takes it out."""

    def copy(self) -> "Draws":
        """The same chips to come, drawn apart from these."""


class SeededDraws:
    """Each turn has its own ordering of all the chips, and skips those that are not in the bag.

    So a turn is about as lucky in every leg of a deal, however differently the earlier turns went.
    A turn needs only the start of its ordering, so that is worked out as far as it is drawn.
    """

    def __init__(self, seed: bytes) -> None:
        self._seed = seed
        self._turn: int | None = None
        self._bag_at_start: Mapping[str, int] = {}
        self._drawn: tuple[int, ...] = ()
        self._blocks = 0
        self._numbers: Iterator[int] = iter(())  # the rest of the latest block

    def next_chip(self, turn: int, bag: dict[str, int]) -> str:
        if turn != self._turn:
            self._turn, self._bag_at_start = turn, bag.copy()
            self._drawn, self._blocks = (), 0
            self._open_block()
        while True:
            for number in self._numbers:
                animal, copy = CHIPS[number]
                # A bag with n chips of an animal is taken to hold its first n copies.
                if copy < self._bag_at_start[animal] and number not in self._drawn:
                    self._drawn += (number,)
                    return animal
            if bag == EMPTY_BAG:
                raise RulesError("The bag is empty.")
            self._open_block()

    def copy(self) -> "SeededDraws":
        twin = SeededDraws(self._seed)
        twin._turn, twin._bag_at_start = self._turn, self._bag_at_start
        twin._drawn, twin._blocks = self._drawn, self._blocks
        self._numbers, twin._numbers = tee(self._numbers)
        return twin

    def _open_block(self) -> None:
        label = f"cheeky-monkey turn {self._turn}"
        self._numbers = iter(block_of_numbers(self._seed, label, len(CHIPS), self._blocks))
        self._blocks += 1


class RecordedDraws:
    """The chips that a record lists, each checked against the bag."""

    def __init__(self, chips: Sequence[str]) -> None:
        for chip in chips:
            if chip not in CHIP_COUNTS:
                raise RulesError(f"There is no chip called {chip!r:.40}.")
        self._to_come = list(reversed(chips))

    def next_chip(self, turn: int, bag: dict[str, int]) -> str:
        if not self._to_come:
            raise RulesError("The chance has no chip left for this draw.")
        if not bag[self._to_come[-1]]:
            raise RulesError(f"The bag holds no {self._to_come[-1]} to draw.")
        return self._to_come.pop()

    def copy(self) -> "RecordedDraws":
        return RecordedDraws(self._to_come[::-1])
