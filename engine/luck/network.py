"""A small neural network: rectified hidden layers, and one plain output for each style of play."""

from typing import NamedTuple

import numpy as np

from engine.luck.features import Floats


class Layer(NamedTuple):
    weights: Floats  # [input, output]
    biases: Floats


class Network(NamedTuple):
    centres: Floats  # by feature: what is taken from it
    scales: Floats  # by feature: what it is then multiplied by
    layers: list[Layer]

    def activations(self, features: Floats) -> list[Floats]:
        """The input of each layer and then the output, with a row for each row of features."""
        signal = np.subtract(features, self.centres, dtype=np.float32)
        signal *= self.scales
        found = [signal]
        for layer in self.layers:
            signal = signal @ layer.weights
            signal += layer.biases
            if layer is not self.layers[-1]:
                np.maximum(signal, 0, out=signal)
            found.append(signal)
        return found
