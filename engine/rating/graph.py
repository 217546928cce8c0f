"""A ladder's rows as a graph, with versions as nodes and pairs as edges, and its linear algebra."""

from collections.abc import Iterable, Sequence
from itertools import chain
from typing import TYPE_CHECKING, TypeAlias

import numpy as np
from numpy.typing import NDArray

from engine.rating.tally import PAIR_KEY, PairTally

if TYPE_CHECKING:  # only a large graph loads scipy
    from scipy import sparse

Floats = NDArray[np.float64]
Indices = NDArray[np.intp]
Mask = NDArray[np.bool_]
Matrix: TypeAlias = "Floats | sparse.csr_array"

DENSE_UP_TO = 150  # nodes, below which making a sparse matrix takes longer than solving a dense one


class PairGraph:
    """Who has played whom.

    Nodes are in order of id and rows are sorted, so the order that they came in has no effect. An
    edge has one row, or two if the pair has both raw and adjusted results.

    Results tell only differences, so one node of each connected group is `held` at zero: the anchor
    in its group, and in any other the node with the most games.
    """

    def __init__(self, rows: Iterable[Sequence[float]], others: Iterable[int], anchor: int | None):
        names = PairTally._fields
        table = np.fromiter(chain.from_iterable(rows), float).reshape(-1, len(names))
        columns = dict(zip(names, table.T, strict=True))
        order = np.lexsort([columns[name] for name in reversed(PAIR_KEY)])
        order = order[columns["games"][order] > 0]  # voiding can leave a row empty
        self.rows: dict[str, Floats] = {name: each[order] for name, each in columns.items()}

        first, second = (self.rows[name].astype(np.int64) for name in ("first", "second"))
        is_new_pair = (np.diff(first, prepend=-1) != 0) | (np.diff(second, prepend=-1) != 0)
        self.edge_of_row: Indices = np.cumsum(is_new_pair) - 1
        first, second = first[is_new_pair], second[is_new_pair]
        self.games = self.edge_sums(self.rows["games"])

        self.ids = np.unique(np.concatenate([first, second, np.fromiter(others, np.int64)]))
        self.size = len(self.ids)
        self.first = np.searchsorted(self.ids, first)
        self.second = np.searchsorted(self.ids, second)
        self._row_starts = np.searchsorted(self.first, np.arange(self.size + 1))

        self.group = self._connected_groups()
        claim = np.where(self.ids == anchor, np.inf, self.node_sums(self.games))
        by_claim = np.argsort(-claim, kind="stable")
        self.held = np.zeros(self.size, bool)
        self.held[by_claim[np.unique(self.group[by_claim], return_index=True)[1]]] = True

    def edge_sums(self, per_row: Floats) -> Floats:
        """The total over each edge's rows."""
        return np.bincount(self.edge_of_row, per_row).astype(float)

    def node_sums(self, per_edge: Floats) -> Floats:
        """The total over each node's edges."""
        return self._at(self.first, per_edge) + self._at(self.second, per_edge)

    def net_flow(self, per_edge: Floats) -> Floats:
        """Each edge's value, given to its first node and taken from its second."""
        return np.where(
            self.held, 0, self._at(self.first, per_edge) - self._at(self.second, per_edge)
        )

    def gaps(self, per_node: Floats) -> Floats:
        """By how much each edge's first node exceeds its second."""
        gaps: Floats = per_node[self.first] - per_node[self.second]
        return gaps

    def laplacian(self, per_edge: Floats, *, held_diagonal: float) -> Matrix:
        """The weighted Laplacian, with the held nodes cut loose from the rest."""
        links = np.where(self.held[self.first] | self.held[self.second], 0, per_edge)
        diagonal = np.where(self.held, held_diagonal, self.node_sums(per_edge))
        if self.size <= DENSE_UP_TO:
            matrix = np.diag(diagonal)
            matrix[self.first, self.second] = matrix[self.second, self.first] = -links
            return matrix
        from scipy import sparse

        upper = sparse.csr_array((links, self.second, self._row_starts), (self.size, self.size))
        return sparse.diags_array(diagonal, format="csr") - upper - upper.T

    def _connected_groups(self) -> Indices:
        """By node, the number of its group. Each round joins groups to their lowest neighbours."""
        root = np.arange(self.size)
        while ((one := root[self.first]) != (other := root[self.second])).any():
            np.minimum.at(root, np.maximum(one, other), np.minimum(one, other))
            while (root != root[root]).any():
                root = root[root]
        return np.unique(root, return_inverse=True)[1]

    def _at(self, nodes: Indices, per_edge: Floats) -> Floats:
        return np.bincount(nodes, per_edge, self.size).astype(float)


def solve(matrix: Matrix, targets: Floats, tolerance: float) -> Floats:
    """Solve the linear system for all columns at once; a sparse one by conjugate gradients.

    That is several times faster than scipy's, which takes one column at a time. Factorising is no
    option, as the factors of such a graph are not sparse.
    """
    if isinstance(matrix, np.ndarray):
        return np.linalg.solve(matrix, targets).astype(float)
    from scipy import sparse

    scale = 1 / np.sqrt(matrix.diagonal())[:, None]
    scaling = sparse.diags_array(scale[:, 0], format="csr")
    scaled = scaling @ matrix @ scaling
    solution = np.zeros_like(targets)
    residual = targets * scale
    direction = residual.copy()
    norm = np.vdot(residual, residual)
    goal = tolerance**2 * norm
    while norm > goal:
        image = scaled @ direction
        stride = norm / np.vdot(direction, image)
        solution += stride * direction
        residual -= stride * image
        previous, norm = norm, np.vdot(residual, residual)
        direction *= norm / previous
        direction += residual
    solution *= scale
    return solution
