"""Who sits where in each game of a match.

Contenders are numbered by their seats in the match's first game.
"""

from collections.abc import Sequence
from typing import Protocol, TypeVar

T = TypeVar("T")

# The order round the table in each deal, by number of seats. After the last, the list starts again.
# Over a whole list, each contender sits equally often at each distance behind each other one.
# Part of the way through, how often each sits directly behind each other one differs by at most one
# deal, or two where the list is at its 3rd order for four seats, or its 5th or 15th for six.
# Downloaded tournaments are verified against these lists, so they must never change.
ORDERS = {
    2: "01",
    3: "012 021",
    4: "0123 0321 0132 0231 0213 0312",
    5: "01234 04321 02413 03142",
    6: "012345 025314 054321 041352 015423 032451 021435 031524 053412 042513 "
    "013254 024153 035142 045231 051243 034215 014532 052134 023541 043125",
}


class PlayedGame(Protocol):
    """A game's record, or a summary of one."""

    @property
    def ranks(self) -> list[int]: ...
    @property
    def leg(self) -> int | None: ...
    @property
    def contenders(self) -> list[int] | None: ...


def contenders_for(table_size: int, deal: int, leg: int) -> list[int]:
    """The contender that is due in each seat: the deal's order, moved round once for each leg."""
    orders = ORDERS[table_size].split()
    return _moved_round([int(digit) for digit in orders[deal % len(orders)]], leg)


def contenders_in(game: PlayedGame) -> list[int]:
    """The contender that sat in each seat. A game that does not say had the first deal's order."""
    return game.contenders or _moved_round(list(range(len(game.ranks))), game.leg or 0)


def seated(by_contender: Sequence[T], game: PlayedGame) -> list[T]:
    """Rearrange something of each contender, such as its name, by seat."""
    return [by_contender[contender] for contender in contenders_in(game)]


def by_contender(by_seat: Sequence[T], game: PlayedGame) -> list[T]:
    """Rearrange something of each seat, such as its rank, by contender."""
    contenders = contenders_in(game)
    return [by_seat[contenders.index(contender)] for contender in range(len(contenders))]


def _moved_round(order: list[int], leg: int) -> list[int]:
    return order[leg:] + order[:leg]
