"""How far the fitted strengths may be off, alone and together.

With H the information and V the measured variance, the covariance is H⁻¹·V·H⁻¹. That is dense, and
out of reach for tens of thousands of versions. So it is exact for a core of versions, as if all
others were known, and what the doubt about those others adds comes from simulated luck.
"""

import numpy as np

from engine.rating.graph import Floats, Indices, Matrix, PairGraph, solve

ALL_EXACT_UP_TO = 1_000  # versions
SAMPLES = 128


class Covariance:
    """The covariance of the nodes' strengths, each measured from the held node of its group."""

    def __init__(self, graph: PairGraph, information: Floats, variance: Floats, wanted: Indices):
        self._held = graph.held
        self._h = h = graph.laplacian(information, held_diagonal=1)
        self._v = v = graph.laplacian(variance, held_diagonal=0)
        self._core = core = np.arange(graph.size) if graph.size <= ALL_EXACT_UP_TO else wanted
        self._place = {node: place for place, node in enumerate(core.tolist())}

        # The product of these two is the core's covariance; few of its entries are ever needed.
        self._inverse = _invert(h[core][:, core])
        self._spread: Floats = v[core][:, core] @ self._inverse
        self._variances: Floats = v.diagonal() / h.diagonal() ** 2
        self._variances[core] = np.einsum("ij,ij->j", self._inverse, self._spread)

        self._samples = np.zeros((graph.size, 0))
        if len(core) < graph.size:
            luck = _simulated_luck(graph, variance)
            counted = luck / h.diagonal()[:, None]
            counted[core] = self._inverse @ luck[core]
            self._samples = (solve(h, luck, tolerance=1e-4) - counted) / np.sqrt(SAMPLES)
            self._variances += np.square(self._samples).sum(axis=1)

    def of_difference(self, a: int, b: int) -> float:
        """The variance of one node's strength minus another's."""
        shared = self._samples[a] @ self._samples[b]
        if a in self._place and b in self._place:
            shared += self._inverse[self._place[a]] @ self._spread[:, self._place[b]]
        return max(float(self._variances[a] + self._variances[b] - 2 * shared), 0)

    def against_held(self, weights: Floats) -> Floats:
        """The variance of each strength itself, by way of a weighted mean of wanted nodes.

        The doubt about that mean can outweigh all the rest, so it is solved for, not simulated.
        """
        influence = solve(self._h, weights[:, None], tolerance=1e-6)
        with_mean = solve(self._h, self._v @ influence, tolerance=1e-6)[:, 0]
        variances: Floats = self.against_mean(weights) + 2 * with_mean - weights @ with_mean
        return np.where(self._held, 0, np.maximum(variances, 0))

    def against_mean(self, weights: Floats) -> Floats:
        """The variance of each strength minus a weighted mean of wanted nodes."""
        shared = self._samples @ (weights @ self._samples)
        shared[self._core] += self._inverse @ (self._spread @ weights[self._core])
        variances: Floats = self._variances - 2 * shared + weights @ shared
        return np.maximum(variances, 0)


def _invert(matrix: Matrix) -> Floats:
    if isinstance(matrix, np.ndarray):
        return np.linalg.inv(matrix).astype(float)
    from scipy import linalg

    dense = matrix.toarray()
    # Symmetric, so the transposes only spare LAPACK a copy into its own layout.
    inverse: Floats = linalg.inv(dense.T, overwrite_a=True, check_finite=False, assume_a="pos").T
    return inverse


def _simulated_luck(graph: PairGraph, variance: Floats) -> Floats:
    """Columns of surplus scores by node, as chance could have dealt them."""
    rng = np.random.default_rng(0)  # the same rows must give the same intervals
    sizes = np.sqrt(variance)
    signs = (2 * rng.integers(2, size=len(sizes), dtype=np.int8) - 1 for _ in range(SAMPLES))
    return np.column_stack([graph.net_flow(sizes * sign) for sign in signs])
