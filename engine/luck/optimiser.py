"""SOAP (Vyas and others, 2024): Adam, along the principal axes of a layer's recent gradients.

On small networks it needs several times fewer steps than Adam alone, for little more work in each.
"""

import numpy as np

from engine.luck.features import Floats

MOMENTUM, MEMORY = 0.9, 0.99  # how slowly the means of the gradients, and of their squares, move
STEPS_BETWEEN_AXES = 25


class Soap:
    """Turns the gradients of one matrix into steps."""

    def __init__(self, rows: int, columns: int) -> None:
        self._steps = 0
        self._mean: Floats = np.zeros((rows, columns), np.float32)
        self._squares: Floats = np.zeros((rows, columns), np.float32)
        self._spreads: list[Floats] = [np.zeros((n, n), np.float32) for n in (rows, columns)]
        self._axes: list[Floats] = [np.eye(n, dtype=np.float32) for n in (rows, columns)]

    def step(self, gradient: Floats) -> Floats:
        """What to take from the matrix, at a learning rate of 1."""
        for spread, side in zip(self._spreads, (gradient, gradient.T), strict=True):
            spread += (1 - MEMORY) * (side @ side.T - spread)
        if self._steps % STEPS_BETWEEN_AXES == 0:
            self._turn_axes()
        self._steps += 1
        left, right = self._axes
        self._mean += (1 - MOMENTUM) * (gradient - self._mean)
        self._squares += (1 - MEMORY) * ((left.T @ gradient @ right) ** 2 - self._squares)
        mean = left.T @ self._mean @ right / (1 - MOMENTUM**self._steps)
        size = np.sqrt(self._squares / (1 - MEMORY**self._steps)) + 1e-10
        step: Floats = left @ np.clip(mean / size, -1, 1) @ right.T
        return step

    def _turn_axes(self) -> None:
        old, self._axes = self._axes, [np.linalg.eigh(spread)[1] for spread in self._spreads]
        left, right = ((now.T @ was) ** 2 for now, was in zip(self._axes, old, strict=True))
        self._squares = left @ self._squares @ right.T
