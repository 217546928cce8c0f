"""A league's tie-breaks: Buchholz and Sonneborn-Berger."""

from collections.abc import Mapping
from typing import NamedTuple

from .records import DRAW, LOSS, POINT, Record, Unplayed
from .setup import Format
from .tables import Tournament


class TieBreaks(NamedTuple):
    buchholz: int
    sonneborn_berger: int


def tie_breaks(
    tournament: Tournament, records: Mapping[int, Record], rounds: int
) -> dict[int, TieBreaks]:
    """Buchholz and Sonneborn-Berger after `rounds`, by FIDE C.07 as of March 2026.

    At a bigger table, each rival counts for an equal share of the round.
    """
    swiss = tournament.setup.format == Format.SWISS
    missed = {
        seed: rounds - len(record.outcomes) - len(record.unplayed)
        for seed, record in records.items()
        if swiss and not tournament.plays_in(seed, rounds)
    }
    # To its rivals, an entrant who has left counts as having drawn the rounds it was not paired in.
    worth = {seed: record.points + DRAW * missed.get(seed, 0) for seed, record in records.items()}

    def stand_in(own: int, rival: int | None) -> int:
        if not swiss:
            return 0 if rival is None else worth[rival]
        return min(own, DRAW * rounds if rival is None else worth[rival])

    def of(seed: int, record: Record) -> TieBreaks:
        faced = [
            (worth[rival] // len(outcomes), got)
            for outcomes in record.outcomes
            for rival, got in outcomes.items()
        ]
        unplayed = record.unplayed + [Unplayed(LOSS, None)] * missed.get(seed, 0)
        faced += [(stand_in(record.points, rival), got) for got, rival in unplayed]
        return TieBreaks(
            sum(value for value, _ in faced) if swiss else 0,
            sum(value * got for value, got in faced) // POINT,
        )

    return {seed: of(seed, record) for seed, record in records.items()}
