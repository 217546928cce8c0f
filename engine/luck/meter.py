"""Measures a match's luck while it is played. An evaluator that fails never stops the match."""

from __future__ import annotations

import time
from typing import TYPE_CHECKING

from arena_game import Game
from engine.luck import evaluator_of
from engine.luck.stored import UNIT, MatchLuck
from engine.records import GameRecord
from engine.referee.seating import by_contender
from engine.scoring import Finishes

if TYPE_CHECKING:  # numpy is loaded only for a game that has an evaluator
    from engine.luck.adjusting import Adjuster, Evenness
    from engine.luck.evaluator import Evaluator
    from engine.luck.features import Floats

# Raise it with any change to the figures that the same evaluator gives, here, in habits.py or in
# adjusting.py. `arena verify` then knows that it cannot check older matches.
METHOD = 2
# A match is measured in blocks of so many deals, from deal 0. Habits are learnt anew in each, so
# that meters which are given whole blocks agree with one that is given the whole match.
DEALS_TOGETHER = 25


class LuckMeter:
    """Give it every record of a match, and then ask for the `luck`."""

    def __init__(self, game: Game, table_size: int) -> None:
        self.error: Exception | None = None  # why the game's evaluator gives nothing
        self.seconds = 0.0  # spent on measuring
        self._table_size = table_size
        self._waiting: dict[int, list[GameRecord]] = {}  # by block
        self._controls: dict[tuple[int, int], Floats] = {}  # by deal and leg
        self._evaluator: Evaluator | None = None
        try:
            evaluator = evaluator_of(game)
        except Exception as error:
            self.error = error
        else:
            if evaluator and table_size in evaluator.table_sizes:
                self._evaluator = evaluator

    @property
    def name(self) -> str | None:
        """What measures. None if the game has no working evaluator for this table size."""
        return f"{METHOD}-{self._evaluator.digest[:16]}" if self._evaluator else None

    def add(self, record: GameRecord) -> None:
        if self._evaluator:
            block = (record.deal or 0) // DEALS_TOGETHER
            self._waiting.setdefault(block, []).append(record)
            if len(self._waiting[block]) == DEALS_TOGETHER * self._table_size:
                self._measure(block)

    def luck(self, finishes: Finishes, evenness: Evenness | None = None) -> MatchLuck | None:
        """What to take out of the whole match. `evenness` must date from before its first game."""
        return self.luck_from(self.controls(), finishes, evenness)

    def luck_from(
        self, controls: Floats | None, finishes: Finishes, evenness: Evenness | None = None
    ) -> MatchLuck | None:
        """The same, for a match that other meters have measured."""
        adjuster, name = self.adjuster(evenness), self.name
        if controls is None or adjuster is None or name is None:
            return None
        units = (adjuster.add(finishes, controls) / UNIT).round().astype(int)
        return MatchLuck(name, units.tolist())

    def controls(self) -> Floats | None:
        """The measured luck of all games so far, by deal, leg, control, contender and rival."""
        for block in list(self._waiting):
            self._measure(block)
        if not self._evaluator:
            return None
        import numpy as np

        games = np.array([self._controls[key] for key in sorted(self._controls)])
        return games.reshape(-1, self._table_size, *games.shape[1:])

    def adjuster(self, evenness: Evenness | None = None) -> Adjuster | None:
        if not self._evaluator:
            return None
        from engine.luck.adjusting import Adjuster

        return Adjuster(self._evaluator.betas(self._table_size), self._table_size, evenness)

    def _measure(self, block: int) -> None:
        records = self._waiting.pop(block)
        if not self._evaluator:
            return
        began = time.perf_counter()
        try:
            for record, luck in zip(records, self._evaluator.luck(records), strict=True):
                seats = by_contender(range(record.players), record)
                self._controls[record.deal or 0, record.leg or 0] = luck[:, seats][:, :, seats]
        except Exception as error:
            self.error, self._evaluator = error, None
        self.seconds += time.perf_counter() - began
