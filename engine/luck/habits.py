"""Carries what each bot has shown of its way of playing from earlier deals to later ones.

A deal's chance is independent of other deals, so they cannot bias its luck. Its own other legs
could, as they have the same cards.
"""

from collections.abc import Sequence
from functools import cache
from typing import Any

from engine.luck.features import Features, Habits
from engine.luck.meter import DEALS_TOGETHER
from engine.records import GameRecord
from engine.referee.seating import contenders_in

LEARNT_AFTER = (0, 1, 2, 4, 8, 15)  # deals. To learn again after each one would gain little more.


def habits_by_seat(features: Features, records: Sequence[GameRecord]) -> list[list[Habits]]:
    """[game, seat]: what that bot showed in earlier deals of the same block, among `records`."""
    players = records[0].players

    @cache
    def choices(game: int) -> dict[int, Any]:
        """By contender. What is played for a seat after its fault is not its own choice."""
        record = records[game]
        faulted = {fault.seat for fault in record.faults or ()}
        by_seat = enumerate(zip(contenders_in(record), features.choices(record), strict=True))
        return {contender: own for seat, (contender, own) in by_seat if seat not in faulted}

    @cache
    def habits(contender: int, deals: range) -> Habits:
        games = sorted(
            (each.deal, each.leg or 0, game)
            for game, each in enumerate(records)
            if each.deal in deals
        )
        seen = (choices(game) for *_, game in games)
        return features.habits([each[contender] for each in seen if contender in each], players)

    return [
        [habits(contender, _learnt_from(record.deal or 0)) for contender in contenders_in(record)]
        for record in records
    ]


def _learnt_from(deal: int) -> range:
    earlier = deal % DEALS_TOGETHER
    first = deal - earlier
    return range(first, first + max(count for count in LEARNT_AFTER if count <= earlier))
