"""A version's results against each player, whatever bots and versions that player has used."""

from collections.abc import Mapping

import numpy as np

from engine.rating.graph import Floats, PairGraph


class Rivals:
    """The graph's edges, grouped at each end by the player at the other end.

    Arrays here have two rows: the edges as their first versions see them, and as their second do.
    """

    def __init__(self, graph: PairGraph, owners: Mapping[int, int | None]):
        ids = graph.ids.tolist()
        house = np.array([owners.get(version, 0) is None for version in ids], bool)
        # A version without a player stands alone, under a number that no player has.
        names = [
            -1 - version if (owner := owners.get(version)) is None else owner for version in ids
        ]
        player = np.unique(np.array(names, int), return_inverse=True)[1]
        ends = np.array([graph.first, graph.second])
        keys = ends * graph.size + player[ends[::-1]]
        self._group = np.unique(keys.ravel(), return_inverse=True)[1].reshape(ends.shape)
        self._within_house = house[ends].all(axis=0)

    def surprise(self, surplus: Floats, variance: Floats) -> Floats:
        """By edge, how many standard errors its version's results against that player are off.

        Of its two ends, the more surprising counts. Two house bots are above suspicion.
        """
        groups = self._group.ravel()
        sums = np.bincount(groups, np.concatenate([surplus, -surplus]))
        errors = np.sqrt(np.bincount(groups, np.tile(variance, 2)))
        by_edge = (np.abs(sums) / errors)[self._group].max(axis=0)
        return np.where(self._within_house, 0, by_edge)
