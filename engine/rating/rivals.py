"""How hard one player's results pull on a version's rating, and how hard they may.

A second account can throw its games to one bot and play its best against the rest. So a version's
results against each player, whatever bots and versions that player has used, are set against what
its other results predict.
"""

from collections.abc import Mapping

import numpy as np

from engine.rating.graph import Floats, Indices, PairGraph
from engine.rating.scale import ELO_PER_LOGIT

MOST_PULL = 4.0 / ELO_PER_LOGIT  # by which one player's results may move a rating
# In standard errors. Luck alone pulls harder than that on a rating with few games, so the first is
# always allowed. The second never is, however little it moves, or many accounts could add up.
LEAST_ALLOWED, MOST_ALLOWED = 1.9, 2.6
# Any two players may lift a rating this far above where its other results put it, even if that
# looks like luck. If those others leave a larger error than the second, the limit is wider.
MOST_LIFT = 14.0 / ELO_PER_LOGIT
LIFT_ERROR = 14.0 / ELO_PER_LOGIT


class Rivals:
    """The graph's edges, grouped at each end by the player at the other end."""

    def __init__(self, graph: PairGraph, owners: Mapping[int, int | None]):
        ids = graph.ids.tolist()
        house = np.array([owners.get(version, 0) is None for version in ids], bool)
        # A version without a player stands alone, under a number that no player has.
        names = [
            -1 - version if (owner := owners.get(version)) is None else owner for version in ids
        ]
        player = np.unique(np.array(names, int), return_inverse=True)[1]
        self._graph = graph
        ends = np.array([graph.first, graph.second])
        keys = ends * graph.size + player[ends[::-1]]
        keys, groups = np.unique(keys.ravel(), return_inverse=True)
        self._group, self._node = groups.reshape(ends.shape), keys // graph.size
        self._has_player = ~house[ends].all(axis=0)
        self._between_players = np.zeros(len(keys), bool)
        self._between_players[self._group] = ~house[ends].any(axis=0)

    def pulls(
        self, surplus: Floats, variance: Floats, information: Floats, stretch: float
    ) -> tuple[Floats, Floats]:
        """By edge, its group's surplus: in standard errors, and as a multiple of what is allowed.

        Of an edge's two ends, the larger counts. Two house bots are above suspicion.
        """
        groups = self._group.ravel()
        surplus, variance = surplus * self._has_player, np.tile(variance, 2)
        errors = np.sqrt(np.bincount(groups, variance))
        signed = np.bincount(groups, np.concatenate([surplus, -surplus])) / errors
        surprise = np.abs(signed)
        # Two players who pull the same way are as surprising as their sum.
        runner_up = _second_largest(surprise, 2 * self._node + (signed > 0))
        together = np.maximum(surprise, np.sqrt(2) * np.minimum(surprise, runner_up))
        harmless = MOST_PULL / stretch * self._graph.node_sums(information)[self._node] / errors
        multiple = together / harmless.clip(LEAST_ALLOWED, MOST_ALLOWED)
        return surprise[self._group].max(axis=0), multiple[self._group].max(axis=0)

    def lifts(self, surplus: Floats, information: Floats, level: Floats, stretch: float) -> Floats:
        """By edge, how far its player lifts a version, as a multiple of what is allowed.

        It is 0 but for the two players against whom the version does best. `level` is the weight
        that misfit leaves to each edge. It widens no limit, as thrown games look like misfit.
        """
        size, weighted = self._graph.size, level * surplus
        totals = np.bincount(self._group.ravel(), np.concatenate([weighted, -weighted]))
        gained = np.where(self._between_players, totals, 0.0)
        is_best = (gained > 0) & (gained >= _second_largest(gained, self._node))
        nodes, is_other = self._node[self._group].ravel(), ~is_best[self._group]
        holding, known = (
            np.bincount(nodes, (each * is_other).ravel(), size).clip(min=1e-9)
            for each in (level * information, information)
        )
        lift = stretch * np.bincount(self._node, gained * is_best, size) / holding
        allowed = MOST_LIFT * np.maximum(1, stretch**2 / known / LIFT_ERROR**2)
        multiple: Floats = (is_best * (lift / allowed)[self._node])[self._group].max(axis=0)
        return multiple


def _second_largest(values: Floats, kinds: Indices) -> Floats:
    """For each value, the second largest of its kind, or 0 if it is alone."""
    order = np.lexsort((-values, kinds))
    in_order = np.append(kinds[order], -1)
    after_largest = np.searchsorted(in_order[:-1], kinds) + 1
    return np.where(in_order[after_largest] == kinds, np.append(values[order], 0)[after_largest], 0)
