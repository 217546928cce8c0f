"""Values a game's positions and chance events with one network, at one table size."""

from functools import cached_property

import numpy as np

from arena_game import GameError
from engine.luck.features import ChanceEvents, Features, Floats, Ints, Positions, pairs
from engine.luck.network import Network

ROWS_AT_ONCE = 2048  # so that the features and activations stay in the processor's cache


class Valuer:
    def __init__(self, features: Features, network: Network | None, players: int) -> None:
        """With no network, it values every position at 0."""
        self.features = features
        self.network = network
        self.players = players

    @cached_property
    def contrasts(self) -> Floats:
        """[pair, row of features]: what each of the network's answers adds to a pair's lead."""
        first, second = pairs(self.players)
        if not self.features.by_seat(self.players):
            return np.eye(len(first), dtype=np.float32)
        seats = np.eye(self.players, dtype=np.float32)
        return seats[first] - seats[second]

    def values(self, positions: Positions) -> Floats:
        """[position, style, seat, rival]: how far the seat should end ahead, from −1 to 1."""
        step = ROWS_AT_ONCE // self.contrasts.shape[1]
        parts = [positions[at : at + step] for at in range(0, len(positions), step)]
        by_pair = np.concatenate([self._pair_values(part) for part in parts])
        seats, rivals = self.seats_of_pairs(positions)
        values = np.zeros((len(positions), self.players, self.players, by_pair.shape[2]), "f4")
        rows = np.arange(len(positions))[:, None]
        values[rows, seats, rivals] = by_pair
        values[rows, rivals, seats] = -by_pair
        return np.moveaxis(values, 3, 1)

    def luck(self, events: ChanceEvents) -> tuple[Floats, Floats]:
        """[event, style, seat, rival], twice: each event's luck, and the value of what came."""
        values = self.features.look_ahead(events.positions, self.players, self.values)
        starts = events.starts
        expected = np.add.reduceat(values * events.odds[:, None, None, None], starts)
        came = values[starts + events.came]
        return came - expected, came

    def seats_of_pairs(self, positions: Positions) -> tuple[Ints, Ints]:
        """[position, pair], twice: the true numbers of each pair's first and second seat."""
        movers = self.features.movers(positions, self.players)[:, None]
        first, second = pairs(self.players)
        return (movers + first) % self.players, (movers + second) % self.players

    def _pair_values(self, positions: Positions) -> Floats:
        if self.network is None:
            shape = len(positions), len(self.contrasts), len(self.features.styles)
            values: Floats = np.zeros(shape, np.float32)
        else:
            # This order needs no copy of features that are stored with the position last.
            features = self.features.features(positions, self.players).swapaxes(0, 1)
            if (given := features.shape[2]) != (fitted := len(self.network.centres)):
                raise GameError(
                    f"The game's evaluator gives {given} features, but its weights were fitted to "
                    f"{fitted}. Run `arena fit-evaluator` again."
                )
            outputs = self.network.activations(features.reshape(-1, features.shape[2]))[-1]
            values = np.tanh(self.leads(outputs.reshape(*features.shape[:2], -1).swapaxes(0, 1)))
        settled = self.features.settled(positions, self.players)
        if settled is None:
            return values
        return np.where(np.isnan(settled)[..., None], values, settled[..., None])

    def leads(self, outputs: Floats) -> Floats:
        """[position, pair, style], from the network's [position, row of features, style]."""
        return self.contrasts @ outputs if self.features.by_seat(self.players) else outputs
