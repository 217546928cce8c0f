"""From a game's ranks by the rules to final ranks and scores."""

from collections.abc import Collection, Sequence

from engine.records import GameRecord


def final_ranks(record: GameRecord) -> list[int]:
    """A recorded game's ranks by seat, faults included."""
    return rank_faults_last(record.ranks, {fault.seat for fault in record.faults or ()})


def rank_faults_last(ranks: Sequence[int], faulted: Collection[int]) -> list[int]:
    """Faulted seats tie for last place, and the others close up in their order."""
    clean = [rank for seat, rank in enumerate(ranks) if seat not in faulted]
    return [
        1 + (len(clean) if seat in faulted else sum(other < rank for other in clean))
        for seat, rank in enumerate(ranks)
    ]


def game_scores(ranks: Sequence[int]) -> list[float]:
    """Each one's share of rivals beaten, a tie counting half."""
    return [
        (sum(other > rank for other in ranks) + (ranks.count(rank) - 1) / 2) / (len(ranks) - 1)
        for rank in ranks
    ]
