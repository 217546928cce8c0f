"""The Bradley–Terry model on a graph of pairs. Strengths here are in logits, not Elo."""

import numpy as np
from scipy.special import expit, log_expit

from engine.rating.graph import Floats, PairGraph, solve

MAX_NEWTON_STEPS = 60
CONVERGED = 1e-5  # logits; 0.002 Elo
# A pair's measured noise is blended with this much of the model's, which is four even games'
# worth. Otherwise a few deals that happened to agree would claim perfect certainty.
ASSUMED_VARIANCE = 1.0
# For what no match shows within itself: who sat next to whom (measured at this much in four-seat
# games), and that matchmaking leaves a bot alone sooner when luck has set it apart.
UNSEEN_VARIANCE = 1.15


class Likelihood:
    """The weighted results, plus `prior` imagined ties for each version.

    These ties are spread over the rivals that the version really met. A prior that pulled towards
    a fixed rating would, summed over thousands of versions, drag the field towards the anchor.
    """

    def __init__(self, graph: PairGraph, weight: float, prior: float, stretch: float = 1):
        self._graph = graph
        self._weight = weight
        self._stretch = stretch
        played = graph.node_sums(graph.games)
        self._ties = prior * graph.games * (1 / played[graph.first] + 1 / played[graph.second])
        self._games: Floats = weight * graph.games + self._ties
        self._wins: Floats = (weight * graph.points + self._ties) / 2

    def best_strengths(self) -> Floats:
        """The likeliest strengths, by Newton's method, with the step halved until it helps."""
        graph = self._graph
        strengths = np.zeros(graph.size)
        height = self._log_likelihood(strengths)
        for _ in range(MAX_NEWTON_STEPS):
            slope = graph.net_flow(self._wins - self._games * expit(graph.gaps(strengths)))
            curvature = graph.laplacian(self.information(strengths), held_diagonal=1)
            change = solve(curvature, slope[:, None], tolerance=1e-3)[:, 0]
            while np.abs(change).max(initial=0) > CONVERGED:
                if (reached := self._log_likelihood(strengths + change)) > height:
                    break
                change /= 2
            else:
                return strengths + change
            strengths, height = strengths + change, reached
        return strengths

    def information(self, strengths: Floats) -> Floats:
        """By pair, the variance that its score would have if all games were independent."""
        return self._games * self._game_variance(strengths)

    def variance(self, strengths: Floats) -> Floats:
        """By pair, the variance that its score showed from deal to deal."""
        graph = self._graph
        measured = self._weight**2 * np.maximum(graph.noise, 0) / 4
        modelled = self._weight * graph.measured_games * self._game_variance(strengths)
        # A game scored by points is taken to vary as in random play. The wider its bounds are for
        # that, the more games it takes to see its rare large results, so the more are assumed.
        assumed = ASSUMED_VARIANCE * self._stretch
        ratio: Floats = (measured + assumed / self._stretch**2) / (modelled + assumed)
        return UNSEEN_VARIANCE * ratio * self.information(strengths)

    def _game_variance(self, strengths: Floats) -> Floats:
        upset: Floats = expit(-np.abs(self._graph.gaps(strengths)))
        return upset * (1 - upset)

    def _log_likelihood(self, strengths: Floats) -> float:
        gaps = self._graph.gaps(strengths)
        return float(self._games @ log_expit(gaps) - (self._games - self._wins) @ gaps)
