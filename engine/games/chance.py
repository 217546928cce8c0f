"""The one source of chance. docs/records.md specifies it, so that anyone can check a deal."""

from collections.abc import Iterator
from itertools import count


def ordering(seed: bytes, label: str, size: int) -> Iterator[int]:
    """Yield 0 to size − 1 (at most 256 numbers) in a uniformly random order, as far as is asked.

    Numbers come in the order in which a stream of keyed hashes first names them.
    """
    import hashlib  # slow to load, and most bots never need it

    fair_bytes = 256 - 256 % size  # the bytes from here up would favour the low numbers
    named = [False] * size
    left = size
    for block in count():
        for byte in hashlib.blake2b(f"{label} {block}".encode(), key=seed).digest():
            if byte < fair_bytes and not named[number := byte % size]:
                named[number] = True
                yield number
                left -= 1
                if not left:
                    return
