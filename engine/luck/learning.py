"""Fits a network to examples, by least squares."""

from collections import deque
from collections.abc import Mapping, Sequence
from itertools import pairwise

import numpy as np

from engine.luck.features import Features, Floats, Plan
from engine.luck.network import Layer, Network
from engine.luck.optimiser import Soap
from engine.luck.practice import Examples
from engine.luck.valuing import Valuer

ROWS_IN_A_STEP = 1024
FEWEST_STEPS = 10  # in a round
ROUNDS_KEPT = 6  # older examples have the targets of a worse network
LEAST_SLOPE = 0.05  # so that a value that is sure and wrong can still be mended

Round = Mapping[int, Examples]  # by table size


class Learner:
    def __init__(self, features: Features, plan: Plan, first: Round, seed: int) -> None:
        self._passes = plan.passes
        self._rng = np.random.default_rng(seed)
        self._rounds: deque[Round] = deque(maxlen=ROUNDS_KEPT)
        rows = np.concatenate([_rows(each.features) for each in first.values()])
        self.network = _new_network(rows, [*plan.hidden, len(features.styles)], self._rng)
        self._valuers = {size: Valuer(features, self.network, size) for size in plan.games}
        shapes = (layer.weights.shape for layer in self.network.layers)
        self._optimisers = [Soap(inputs + 1, outputs) for inputs, outputs in shapes]

    def learn(self, newest: Round, rate: float) -> None:
        """Take in a round's examples, and learn from those of the last few rounds."""
        self._rounds.append(newest)
        rows = sum(len(_rows(each.features)) for each in newest.values())
        for _ in range(max(FEWEST_STEPS, round(self._passes * rows / ROWS_IN_A_STEP))):
            self._step(self._sample(), rate)

    def _sample(self) -> Round:
        """Some examples of one round, with each table size's share of them."""
        whole = self._rounds[self._rng.integers(len(self._rounds))]
        share = ROWS_IN_A_STEP / sum(len(_rows(each.features)) for each in whole.values())
        sample = {}
        for size, (features, targets, styles) in whole.items():
            count = len(styles)
            chosen = self._rng.integers(count, size=int(np.ceil(share * count)))
            sample[size] = Examples(features[chosen], targets[chosen], styles[chosen])
        return sample

    def _step(self, sample: Round, rate: float) -> None:
        rows = [_rows(each.features) for each in sample.values()]
        *inputs, outputs = self.network.activations(np.concatenate(rows))
        by_size = np.split(outputs, np.cumsum([len(each) for each in rows[:-1]], dtype=int))
        slopes = np.concatenate(list(map(self._slopes, sample, sample.values(), by_size)))
        for depth in reversed(range(len(inputs))):
            weights, biases = self.network.layers[depth]
            gradient = np.vstack([inputs[depth].T @ slopes, slopes.sum(axis=0)])
            if depth:
                slopes = slopes @ weights.T
                slopes *= inputs[depth] > 0
            step = rate * self._optimisers[depth].step(gradient)
            weights -= step[:-1]
            biases -= step[-1]

    def _slopes(self, size: int, examples: Examples, outputs: Floats) -> Floats:
        """The slope of the squared error at each output. An example has only its own style's."""
        valuer, own = self._valuers[size], (np.arange(len(examples.styles)), ..., examples.styles)
        outputs = outputs.reshape(*examples.features.shape[:2], -1)
        values = np.tanh(valuer.leads(outputs)[own])
        by_pair = np.nan_to_num(values - examples.targets) * (1 + LEAST_SLOPE - values**2)
        slopes = np.zeros_like(outputs)
        slopes[own] = by_pair @ valuer.contrasts
        return _rows(slopes)


def _rows(array: Floats) -> Floats:
    return array.reshape(-1, array.shape[-1])


def _new_network(rows: Floats, widths: Sequence[int], rng: np.random.Generator) -> Network:
    """A network that values every position at 0, with its inputs scaled to suit these rows."""
    layers = []
    for inputs, outputs in pairwise([rows.shape[1], *widths]):
        weights = rng.normal(0, inputs**-0.5, (inputs, outputs)).astype(np.float32)
        layers.append(Layer(weights, np.zeros(outputs, np.float32)))
    layers[-1].weights[:] = 0
    # The range keeps a feature that is seldom other than 0 from being scaled up without bound.
    spreads = np.maximum(rows.std(axis=0), np.ptp(rows, axis=0) / 10)
    return Network(rows.mean(axis=0), 1 / np.where(spreads, spreads, 1), layers)
