"""The step that moves ratings as soon as a match ends: R += K·Σ(S − E)."""

from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple

from engine.rating.scale import ELO_PER_LOGIT, expected_score, pair_weight
from engine.rating.tally import MatchTally, pair_tallies


class Estimate(NamedTuple):
    elo: float
    error: float


class Step(NamedTuple):
    """A version after a match. Its Elo moved by k × (score − expected)."""

    elo: float
    error: float
    k: float
    score: float  # ΣS, in weighted games
    expected: float  # ΣE


class Meeting(NamedTuple):
    """One version's results against one rival, in weighted games."""

    rival: Estimate
    games: float
    score: float


def step(
    tally: MatchTally,
    versions: Sequence[int],
    before: Mapping[int, Estimate],
    anchor: int | None,
    stretch: float | None = None,
) -> dict[int, Step]:
    """Rate a match, as one period. The anchor's Elo stays where it is."""
    weight = pair_weight(tally.table_size)
    meetings: dict[int, list[Meeting]] = {version: [] for version in versions}
    for pair in pair_tallies(tally, versions):
        games, score = weight * pair.games, weight * pair.points / 2
        meetings[pair.first].append(Meeting(before[pair.second], games, score))
        meetings[pair.second].append(Meeting(before[pair.first], games, games - score))
    return {
        version: apply_k(
            before[version], 0 if version == anchor else _k(before[version], met), met, stretch
        )
        for version, met in meetings.items()
    }


def apply_k(
    own: Estimate, k: float, meetings: Sequence[Meeting], stretch: float | None = None
) -> Step:
    """Elo's own rule, for a given K. A stretch of the scale multiplies K."""
    score = sum(meeting.score for meeting in meetings)
    expected = sum(
        games * expected_score(own.elo, rival.elo, stretch) for rival, games, _ in meetings
    )
    k *= stretch or 1
    elo = own.elo + k * (score - expected)
    return Step(elo, _error_after(Estimate(elo, own.error), meetings), k, score, expected)


def _k(own: Estimate, meetings: Iterable[Meeting]) -> float:
    """The K of one version, as a Kalman gain: the less certain side of a meeting moves more.

    It assumes even games, where the expected score is steepest, so no upset can make it overshoot.
    """
    doubt = sum(games / 4 * (own.error**2 + rival.error**2) for rival, games, _ in meetings)
    return ELO_PER_LOGIT * own.error**2 / (ELO_PER_LOGIT**2 + doubt)


def _error_after(own: Estimate, meetings: Iterable[Meeting]) -> float:
    """The version's standard error after these meetings.

    Lopsided games and uncertain rivals both lower it little.
    """
    learned = 0.0
    for rival, games, _ in meetings:
        chance = expected_score(own.elo, rival.elo)
        information = games * chance * (1 - chance) / ELO_PER_LOGIT**2
        learned += information / (1 + information * rival.error**2)
    return float(own.error / (1 + learned * own.error**2) ** 0.5)
