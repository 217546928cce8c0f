"""How hard one player's results pull on a version's rating, and how hard they may.

A second account can throw its games to one bot and play its best against the rest. So a version's
results against each player, whatever bots and versions that player has used, are set against what
its other results predict.
"""

from collections.abc import Mapping

import numpy as np

from engine.rating.graph import Floats, PairGraph
from engine.rating.scale import ELO_PER_LOGIT

MOST_PULL = 4.0 / ELO_PER_LOGIT  # by which one player's results may move a rating
# In standard errors. Luck alone pulls harder than that on a rating with few games, so the first is
# always allowed. The second never is, however little it moves, or many accounts could add up.
LEAST_ALLOWED, MOST_ALLOWED = 1.1, 2.5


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
        self._graph = graph
        self._ends = ends = np.array([graph.first, graph.second])
        keys = ends * graph.size + player[ends[::-1]]
        self._group = np.unique(keys.ravel(), return_inverse=True)[1].reshape(ends.shape)
        self._within_house = house[ends].all(axis=0)

    def pulls(
        self, surplus: Floats, variance: Floats, information: Floats, stretch: float
    ) -> tuple[Floats, Floats]:
        """By edge, its group's surplus: in standard errors, and as a multiple of what is allowed.

        Of an edge's two ends, the larger counts. Two house bots are above suspicion.
        """
        groups = self._group.ravel()
        errors = np.sqrt(np.bincount(groups, np.tile(variance, 2)))[self._group]
        sums = np.bincount(groups, np.concatenate([surplus, -surplus]))[self._group]
        surprise = np.where(self._within_house, 0, np.abs(sums) / errors)
        harmless = MOST_PULL / stretch * self._graph.node_sums(information)[self._ends] / errors
        multiple = surprise / harmless.clip(LEAST_ALLOWED, MOST_ALLOWED)
        return surprise.max(axis=0), multiple.max(axis=0)
