"""Dividing entrants among tables."""

from collections.abc import Collection, Sequence
from typing import TypeVar

import numpy as np
from numpy.typing import NDArray

Integers = NDArray[np.int64]
T = TypeVar("T")


def table_count(entrants: int, table_size: int) -> int:
    return -(-entrants // table_size)


def even_tables(entrants: int, table_size: int) -> Integers:
    """The table of each entrant, filled in order: few tables, of like size, the larger first."""
    return np.sort(np.arange(entrants, dtype=np.int64) % table_count(entrants, table_size))


def members(table_of: Integers) -> list[list[int]]:
    """Each table's entrants, given each entrant's table."""
    return [np.flatnonzero(table_of == table).tolist() for table in range(table_of.max() + 1)]


def snake(best_first: Sequence[T], count: int) -> list[list[T]]:
    """Fill the tables in snake order, so that they are equally strong.

    The best get the smaller ones.
    """
    tables: list[list[T]] = [[] for _ in range(count)]
    for lap, start in enumerate(range(0, len(best_first), count)):
        dealt = best_first[start : start + count]
        takers = tables[count - len(dealt) :]
        for table, one in zip(takers[::-1] if lap % 2 else takers, dealt, strict=True):
            table.append(one)
    return tables


def improve(table_of: Integers, cost: Integers, pinned: Collection[int] = ()) -> None:
    """Swap entrants between tables, in place, while that lowers the total cost.

    `cost[a, b]` is the price of seating a with b: symmetric, and 0 on the diagonal.
    """
    everyone = np.arange(len(table_of))
    starts = np.searchsorted(np.sort(table_of), np.arange(table_of.max() + 1))
    while True:
        at_table = np.add.reduceat(cost[:, np.argsort(table_of)], starts, axis=1)
        move = at_table[:, table_of] - at_table[everyone, table_of][:, None] - cost
        change = (move + move.T) * (table_of[:, None] != table_of)
        if pinned:
            change[list(pinned), :] = change[:, list(pinned)] = 0
        partners = change.argmin(axis=1)
        gains = change[everyone, partners]
        if gains.min() == 0:
            return
        # Swaps between different pairs of tables do not affect each other: make them together.
        touched: set[int] = set()
        for one in np.argsort(gains, kind="stable")[: np.count_nonzero(gains)].tolist():
            other = partners[one]
            here, there = table_of[one], table_of[other]
            if here not in touched and there not in touched:
                touched.update((here, there))
                table_of[one], table_of[other] = there, here
