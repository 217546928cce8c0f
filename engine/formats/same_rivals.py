"""Comparing the entrants of a round robin on the same rivals after one of them has left."""

from collections import Counter
from collections.abc import Collection, Iterable, Sequence
from dataclasses import replace
from fractions import Fraction
from math import lcm

from .records import Record
from .tables import TournamentTable


def left_too_early(tables: Iterable[TournamentTable], leavers: Collection[int]) -> set[int]:
    """The leavers who miss a match against an entrant who stays."""
    return {
        seed
        for table in tables
        if any(rival not in leavers for rival in table.entrants)
        for seed in table.absent
    }


def with_rivals_weighed_equally(
    record: Record, seed: int, tables: Sequence[TournamentTable], void: Collection[int]
) -> Record:
    """The record with every rival counting equally, however often it was met.

    `tables` are the entrant's own. A departure empties seats at big tables unevenly: one entrant
    is left alone with the strongest rival, and another with the weakest.
    """
    meetings = Counter(rival for outcomes in record.outcomes for rival in outcomes)
    if not meetings:
        return record
    unit = lcm(*meetings.values())
    samples = []
    for table in tables:
        weights = {
            index: unit // meetings[rival]
            for index, rival in enumerate(table.entrants)
            if table.result and rival != seed and rival not in void
        }
        if table.result and weights:
            sample = table.result.counted.weighted_sample(table.entrants.index(seed), weights)
            share = Fraction(sum(weights.values()), unit * len(meetings))
            samples.append(sample._replace(weight=share * len(record.samples)))
    # Each round is worth the mean outcome against all rivals, even a round that had none left.
    mean_outcomes = {
        rival: sum(outcomes.get(rival, 0) for outcomes in record.outcomes) // count
        for rival, count in meetings.items()
    }
    rounds = len(record.outcomes) + record.walkovers
    return replace(
        record,
        points=rounds * sum(mean_outcomes.values()) // len(meetings),
        samples=samples,
        outcomes=[mean_outcomes] * rounds,
        unplayed=[],
    )
