"""Random outcomes derived from a seed.

docs/records.md specifies them, so anyone can check a deal.
"""

from collections.abc import Mapping, Sequence
from functools import cache
from math import log


def pick(seed: bytes, label: str, weights: Mapping[str, float]) -> str:
    """One of the outcomes, each as likely as its weight says. No weight may be 0.

    Each outcome gets a waiting time from its own name, and the shortest wins. So two legs whose
    outcomes differ a little, as when their decks have lost different cards, mostly pick the same.
    """
    import hashlib

    start = hashlib.blake2b(f"{label} ".encode(), key=seed)

    def waiting_time(outcome: str) -> float:
        hashed = start.copy()
        hashed.update(outcome.encode())
        return -log((int.from_bytes(hashed.digest()[:6]) + 1) / 2**48) / weights[outcome]

    return min(weights, key=waiting_time)


def ordering(seed: bytes, label: str, size: int) -> list[int]:
    """Shuffle 0 to size − 1 uniformly, into the order in which the hash blocks first name them."""
    named: dict[int, None] = {}
    block = 0
    while len(named) < size:
        named |= dict.fromkeys(block_of_numbers(seed, label, size, block))
        block += 1
    return list(named)


def block_of_numbers(seed: bytes, label: str, size: int, block: int) -> Sequence[int]:
    """The numbers below `size` that one keyed hash names, with their repeats."""
    import hashlib  # slow to load, and most bots never need it

    digest = hashlib.blake2b(f"{label} {block}".encode(), key=seed).digest()
    if size <= 256:
        return digest.translate(*_byte_tables(size))
    fair = 2**32 - 2**32 % size
    words = (int.from_bytes(digest[at : at + 4]) for at in range(0, len(digest), 4))
    return [word % size for word in words if word < fair]


@cache
def _byte_tables(size: int) -> tuple[bytes, bytes]:
    """The number that each byte names, and the top bytes, which would favour the low numbers."""
    return bytes(byte % size for byte in range(256)), bytes(range(256 - 256 % size, 256))
