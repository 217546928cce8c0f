"""How hard one player's results pull on a version's rating, and how hard they may.

A second account can throw its games to one bot and play its best against the rest. So a version's
results against each player, whatever bots and versions that player has used, are set against what
its other results predict.
"""

from collections.abc import Mapping

import numpy as np

from engine.rating.graph import Floats, Indices, Mask, PairGraph
from engine.rating.scale import ELO_PER_LOGIT

MOST_PULL = 4.0 / ELO_PER_LOGIT  # by which one player's results may move a rating
# In standard errors. Luck alone pulls harder than that on a rating with few games, so the first is
# always allowed. The second never is, however little it moves, or many accounts could add up.
LEAST_ALLOWED, MOST_ALLOWED = 2.3, 2.6
# Any two players may shift a rating this far from where its other results put it, even if that
# looks like luck. If those others leave a larger error than the second, the limit is wider.
MOST_SHIFT = 11.0 / ELO_PER_LOGIT
SHIFT_ERROR = 10.0 / ELO_PER_LOGIT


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

    def shifts(self, surplus: Floats, information: Floats, level: Floats, stretch: float) -> Floats:
        """By edge, how far its player and another shift a version, as a multiple of what they may.

        It is 0 but for the two players who together pull that version hardest. `level` is the
        weight that misfit leaves each edge. It widens no limit, as thrown games look like misfit.
        """
        size, weighted = self._graph.size, level * surplus
        totals = np.bincount(self._group.ravel(), np.concatenate([weighted, -weighted]))
        gained = np.where(self._between_players, totals, 0.0)
        is_top = _among_two_largest(np.abs(gained), 2 * self._node + (gained > 0)) & (gained != 0)
        is_pair = is_top & (gained * np.bincount(self._node, gained * is_top)[self._node] > 0)
        nodes, is_other = self._node[self._group].ravel(), ~is_pair[self._group]
        holding, known = (
            np.bincount(nodes, (each * is_other).ravel(), size).clip(min=1e-9)
            for each in (level * information, information)
        )
        shift = stretch * np.bincount(self._node, np.abs(gained) * is_pair, size) / holding
        allowed = MOST_SHIFT * np.maximum(1, stretch**2 / known / SHIFT_ERROR**2)
        multiple: Floats = (is_pair * (shift / allowed)[self._node])[self._group].max(axis=0)
        return multiple


def _among_two_largest(values: Floats, kinds: Indices) -> Mask:
    """For each value, whether it is one of the two largest of its kind."""
    order = np.lexsort((-values, kinds))
    found: Mask = np.argsort(order) - np.searchsorted(kinds[order], kinds) < 2
    return found


def _second_largest(values: Floats, kinds: Indices) -> Floats:
    """For each value, the second largest of its kind, or 0 if it is alone."""
    order = np.lexsort((-values, kinds))
    in_order = np.append(kinds[order], -1)
    after_largest = np.searchsorted(in_order[:-1], kinds) + 1
    return np.where(in_order[after_largest] == kinds, np.append(values[order], 0)[after_largest], 0)
