"""Cards counted in one whole number, with four bits for each kind. Adding puts cards together."""

import numpy as np

from engine.luck.features import Ints, Positions

from ..positions import KINDS
from ..unpacking import ANSWERS, FITS

UNKNOWN = KINDS  # one more kind, for a card that its owner has not seen
NO_CARD = UNKNOWN + 1  # stands for a move that needs none
ONE: Ints = 16 ** np.arange(NO_CARD + 1, dtype=np.int64)  # by kind
ONE_OF_EACH = ONE[:NO_CARD].sum()
# By top animal: one of each kind that fits it, and one of each that answers it.
FITTING, ANSWERING = (table.astype(np.int64) @ ONE[:KINDS] for table in (FITS, ANSWERS))
_EVERY_OTHER_KIND, _EVERY_BYTE = 0x0F0F0F0F0F0F0F0F, 0x0101010101010101


def counted(by_kind: Positions) -> Ints:
    """From an array whose last axis counts each kind."""
    counts: Ints = by_kind @ ONE[: by_kind.shape[-1]]
    return counts


def by_kind(counts: Ints, kinds: int = KINDS) -> Ints:
    return count_of(counts[..., None], np.arange(kinds))


def count_of(counts: Ints, kind: Ints | int) -> Ints:
    return (counts >> 4 * kind) & 15


def among(counts: Ints, kinds: Ints) -> Ints:
    """Only the cards of these kinds, which `kinds` has one each of."""
    return counts & 15 * kinds


def one_of_each(counts: Ints) -> Ints:
    kinds: Ints = ((counts + 7 * ONE_OF_EACH) >> 3) & ONE_OF_EACH
    return kinds


def size_of(counts: Ints) -> Ints:
    pairs = (counts & _EVERY_OTHER_KIND) + ((counts >> 4) & _EVERY_OTHER_KIND)
    size: Ints = pairs * _EVERY_BYTE >> 56  # the product's highest byte is the sum of all bytes
    return size


def each_kind(counts: Ints) -> tuple[Ints, Ints]:
    """An index into `counts`, and a kind, for each kind that is there."""
    return np.divmod(np.flatnonzero(among(counts[:, None], ONE) != 0), len(ONE))
