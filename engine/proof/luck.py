"""Checking the luck that a download says was taken out of a match."""

from math import comb

import numpy as np

from arena_game import Game
from engine.luck.meter import LuckMeter
from engine.luck.stored import UNIT, MatchLuck
from engine.records import GameRecord, RecordError
from engine.referee.scoring import finishes_of
from engine.referee.seating import by_contender
from engine.scoring import Finish

# Halves in a game. Machines round differently, by about a hundredth of this. The standings are
# worked out from the stated figures, so they come out exactly alike everywhere.
TOLERANCE = 2e-4
MOST_UNITS = 2**31

NOT_MEASURED = "The arena did not measure it, so the games count as they were played."
OTHER_EVALUATOR = "It was measured by another evaluator than the one that is installed."
EVALUATOR_FAILED = "The installed evaluator failed. `arena play` can show why."


class LuckCheck:
    """Takes a match's records, and measures their luck again if the evaluator is the same."""

    def __init__(self, game: Game, seats: int, stated: MatchLuck | None) -> None:
        self._seats = seats
        self._bounds = game.points_at(seats)
        self._stated = stated
        self._meter = LuckMeter(game, seats)
        self._finishes: dict[tuple[int | None, int | None], list[Finish]] = {}  # by deal and leg

    @property
    def unchecked(self) -> str | None:
        """Why the stated luck cannot be checked, if it cannot."""
        if self._stated is None:
            return NOT_MEASURED
        if self._meter.error:
            return EVALUATOR_FAILED
        return None if self._meter.name == self._stated.evaluator else OTHER_EVALUATOR

    def add(self, record: GameRecord) -> None:
        if not self.unchecked:
            self._meter.add(record)
            finished = by_contender(finishes_of(record, self._bounds), record)
            self._finishes[record.deal, record.leg] = finished

    def checked(self, deals: int) -> MatchLuck | None:
        """The stated luck, once all of the match's games are in. Raises RecordError if wrong."""
        if self._stated is None:
            return None
        stated, legs = self._stated.units, range(self._seats)
        shape = [[len(game) for game in deal] for deal in stated]
        if shape != [[comb(self._seats, 2) for _ in legs]] * deals:
            raise RecordError("The luck does not have a figure for each two seats of each game.")
        if any(abs(units) > MOST_UNITS for deal in stated for game in deal for units in game):
            raise RecordError("The luck is more than any game can have.")
        if not self.unchecked:
            finishes = [[self._finishes[deal, leg] for leg in legs] for deal in range(deals)]
            if measured := self._meter.luck(finishes):
                _compare(self._stated, measured)
        return self._stated


def _compare(stated: MatchLuck, measured: MatchLuck) -> None:
    wrong = np.argwhere(np.abs(np.subtract(stated.units, measured.units)) * UNIT > TOLERANCE)
    if len(wrong):
        deal, leg, _ = wrong[0]
        raise RecordError(f"The luck of deal {deal}, leg {leg} is not what the evaluator measures.")
