"""The steps from matches to a band, which the marking and a pupil's check share."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import msgspec

from engine import proof
from engine.banding import Threshold, assess
from engine.formats import TournamentTable
from tournaments.brackets.models import Evidence
from tournaments.brackets.models.marking import Assessed, AssessedDeals
from tournaments.brackets.running.pacing import Pacing
from tournaments.matches.models import Match


class NextDeals(NamedTuple):
    rival: int
    first_deal: int
    deals: int


def deal_scores(match: Match, seed: str, table: TournamentTable) -> list[float]:
    """The entrant's score in each deal of a finished match, with luck taken out."""
    games = match.records.read()
    seating = proof.seating(seed, table)
    return proof.deal_scores(games, seating, games.bounds(), match.records.read_luck())


def next_deals(
    row: Assessed, thresholds: Sequence[Threshold[int]], batches: Iterable[AssessedDeals]
) -> list[NextDeals]:
    """What must be played next. With nothing left, the row gets its band, and is not yet saved."""
    scores: defaultdict[int, list[float]] = defaultdict(list)
    for batch in batches:
        scores[batch.rival] += batch.scores or []
    assessment = assess(thresholds, scores)
    if assessment.is_final:
        found = [Evidence(f.verdict, f.deals, f.score, f.low, f.high) for f in assessment.findings]
        row.band, row.findings = assessment.band, msgspec.to_builtins(found)
    return [NextDeals(rival, len(scores[rival]), n) for rival, n in assessment.more.items()]


@dataclass(frozen=True)
class MatchMaker:
    seed: str
    rivals: Sequence[int]  # their versions
    pacing: Pacing
    fields: Mapping[str, Any]  # of each match: its terms, its queue and what it is part of

    def make(self, version: int, table: TournamentTable, deals: int) -> tuple[Match, list[int]]:
        """An unsaved match, and its versions by seat."""
        contenders = [version, *(self.rivals[at] for at in table.house)]
        seated = [contenders[at] for at in proof.seating(self.seed, table)]
        match = Match(
            **{**self.fields, "deals": deals},
            seed=proof.match_seed(self.seed, table).hex(),
            held=True,  # for good, since it tells how a pupil did
            expected_seconds=self.pacing.match_seconds(seated, deals),
            released_at=None,
        )
        return match, seated
