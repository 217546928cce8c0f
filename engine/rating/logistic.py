"""The logistic function on arrays. The authors' tools fit small leagues, and have no scipy."""

import numpy as np

from engine.rating.graph import Floats

LARGEST_EXPONENT = 700  # beyond it, `exp` overflows


def expit(logits: Floats) -> Floats:
    chances: Floats = 1 / (1 + np.exp(np.minimum(-logits, LARGEST_EXPONENT)))
    return chances


def log_expit(logits: Floats) -> Floats:
    logs: Floats = np.minimum(logits, 0) - np.log1p(np.exp(-np.abs(logits)))
    return logs
