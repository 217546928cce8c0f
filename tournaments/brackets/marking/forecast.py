"""How long it takes to mark some uploads."""

from collections.abc import Sequence
from typing import NamedTuple

from engine.banding import LOOKS
from tournaments.brackets.models import Tournament
from tournaments.brackets.running.pacing import Pacing

# What an entrant plays against each rival, on average over a class. docs/bands.md has the figures.
USUAL_LOOKS = 4


class WorkerSeconds(NamedTuple):
    likely: float
    most: float  # if every verdict goes to the cap


def seconds_to_mark(
    tournament: Tournament,
    pacing: Pacing,
    versions: Sequence[int],
    rivals: Sequence[int] | None = None,
) -> WorkerSeconds:
    """The worker time for these versions, against the frozen rivals unless others are given."""
    others = tournament.table_size - 1
    tables = [
        [own, *[rival] * others]
        for own in versions
        for rival in rivals or tournament.house_versions
    ]

    def seconds(looks: int) -> float:
        starts = sum(pacing.match_seconds(table, 0) for table in tables) * (looks - 1)
        return starts + sum(pacing.match_seconds(table, LOOKS[looks - 1]) for table in tables)

    return WorkerSeconds(seconds(USUAL_LOOKS), seconds(len(LOOKS)))
