"""The Bradley–Terry model on a graph of pairs. Strengths here are in logits, not Elo."""

import numpy as np

from engine.rating.graph import Floats, PairGraph, solve
from engine.rating.logistic import expit, log_expit

MAX_STEPS = 60
CONVERGED = 1e-5  # logits; 0.002 Elo
PRIOR_TIES = 1.0
# Adjusted results can claim more wins than games, which no finite lead explains. That excess
# counts fully between close rivals, and fades over this many logits of lead.
EXCESS_REACH = 4.0


class Likelihood:
    """Each pair's weighted games and its first version's wins, plus imagined ties.

    Each version has `prior` ties, spread over the rivals that it really met. A prior that pulled
    towards a fixed rating would, summed over thousands of versions, drag the field to the anchor.
    """

    def __init__(self, graph: PairGraph, games: Floats, wins: Floats, prior: float = PRIOR_TIES):
        self._graph = graph
        played = graph.node_sums(graph.games)
        ties = prior * graph.games * (1 / played[graph.first] + 1 / played[graph.second])
        possible = wins.clip(0, games)
        self._excess: Floats = wins - possible
        self._games: Floats = games + ties
        self._wins: Floats = possible + ties / 2

    def best_strengths(
        self, weights: Floats | float = 1, start: Floats | None = None, steps: int = MAX_STEPS
    ) -> Floats:
        """The likeliest strengths, by Newton's method, with the step halved until it helps."""
        graph = self._graph
        strengths = np.zeros(graph.size) if start is None else start
        height = self._log_likelihood(strengths, weights)
        for _ in range(steps):
            slope = graph.net_flow(weights * self.surplus(strengths))
            curvature = graph.laplacian(weights * self.information(strengths), held_diagonal=1)
            change = solve(curvature, slope[:, None], tolerance=1e-3)[:, 0]
            while np.abs(change).max(initial=0) > CONVERGED:
                if (reached := self._log_likelihood(strengths + change, weights)) > height:
                    break
                change /= 2
            else:
                return strengths + change
            strengths, height = strengths + change, reached
        return strengths

    def surplus(self, strengths: Floats) -> Floats:
        """By pair, the first version's wins beyond those that the strengths predict."""
        gaps = self._graph.gaps(strengths)
        excess = self._excess * (1 - np.tanh(gaps / EXCESS_REACH) ** 2)
        surplus: Floats = self._wins + excess - self._games * expit(gaps)
        return surplus

    def information(self, strengths: Floats) -> Floats:
        """By pair, the variance that its wins would have if all games were independent."""
        return self._games * game_variance(self._graph.gaps(strengths))

    def _log_likelihood(self, strengths: Floats, weights: Floats | float) -> float:
        gaps = self._graph.gaps(strengths)
        results = self._games * log_expit(gaps) - (self._games - self._wins) * gaps
        excess = self._excess * np.tanh(gaps / EXCESS_REACH) * EXCESS_REACH
        return float(np.sum(weights * (results + excess)))


def game_variance(gaps: Floats) -> Floats:
    """The variance of one game that is won or lost outright, at each lead."""
    upset: Floats = expit(-np.abs(gaps))
    return upset * (1 - upset)
