"""Measures the luck in recorded games.

The luck of a chance event is the value of what came, less the mean value of all that could have
come. Its expectation is zero whatever the values are, and however the bots play.
"""

from collections.abc import Sequence

import numpy as np

from arena_game import GameError
from engine.luck.features import NOT_FINITE, ChanceEvents, Features, Floats, Habits
from engine.luck.habits import habits_by_seat
from engine.luck.valuing import Valuer
from engine.luck.weights import Weights
from engine.records import GameRecord

SEATS_AT_ONCE = 100  # in all the games of a batch: enough to hide numpy's cost for each call


class Evaluator:
    def __init__(self, features: Features, weights: Weights, digest: str) -> None:
        self.features = features
        self.digest = digest  # of its code and its weights
        self.controls = weights.styles  # each is a whole measure of luck, for one style of play
        self._betas = {size: row for _, betas in weights.networks for size, row in betas.items()}
        self._valuers = {
            size: Valuer(features, network, size)
            for network, betas in weights.networks
            for size in betas
        }
        self.table_sizes = tuple(sorted(self._valuers))

    def betas(self, players: int) -> Floats:
        """By control, how much of it to take from a score between bots of about equal strength."""
        return np.array(self._betas[players])

    def valuer(self, players: int) -> Valuer:
        return self._valuers[players]

    def luck(self, records: Sequence[GameRecord]) -> Floats:
        """[game, control, seat, rival]: the halves that luck took from the rival for the seat.

        There must be at least one record, and all of one table size. Those that have a deal's
        number must be of one match, and are measured with the help of its earlier deals among them.
        Another machine or another batch may give figures that differ in the fifth decimal place.
        """
        step = SEATS_AT_ONCE // records[0].players
        parts = [slice(at, at + step) for at in range(0, len(records), step)]
        try:
            habits = habits_by_seat(self.features, records)
            return np.concatenate([self._luck_of(records[part], habits[part]) for part in parts])
        except Exception as error:
            raise GameError.of(error) from error

    def _luck_of(self, records: Sequence[GameRecord], habits: Sequence[list[Habits]]) -> Floats:
        players = records[0].players
        luck = np.zeros((len(records), len(self.controls), players, players))
        games = list(map(self.features.chance_events_given, records, habits))
        if eventful := [game for game in games if len(game.at)]:
            by_event, _ = self._valuers[players].luck(ChanceEvents.joined(eventful))
            by_game = np.split(by_event, np.cumsum([len(game.at) for game in games]))
            for number, (record, game) in enumerate(zip(records, games, strict=True)):
                counted = game.at[:, None, None, None] <= _last_counted(record)
                luck[number] = np.sum(by_game[number], axis=0, where=counted)
        if not np.isfinite(luck).all():
            raise GameError(NOT_FINITE)
        return luck


def _last_counted(record: GameRecord) -> Floats:
    """[seat, rival]: the last `at` of an event that counts for them.

    A fault settles a seat's score, so later luck is only noise. Earlier luck must count, or a bot
    could fault whenever it had been unlucky.
    """
    last = np.full(record.players, np.inf)
    for fault in record.faults or ():
        last[fault.seat] = -1 if fault.is_forfeit else fault.at
    return np.asarray(np.minimum(last[:, None], last))
