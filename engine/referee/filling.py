"""Filling up a table that is too small for its game."""

from collections.abc import Iterable

FILLER = "random"  # the house bot that every game has


def spare_seats(seated: int, table_sizes: Iterable[int]) -> int:
    """How many seats the FILLER takes, after the others, to make a size that the game allows."""
    return min((size - seated for size in table_sizes if size >= seated), default=0)
