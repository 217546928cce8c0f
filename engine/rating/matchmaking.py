"""Choose the tables that teach the most about the order of a ladder.

Each table starts from a lead, whose turn it is (engine/scheduling), and is filled with its rivals.
"""

from collections.abc import Sequence
from enum import IntEnum

import numpy as np

from engine.rating.active_versions import ActiveVersions, Candidate, Floats

__all__ = ["Candidate", "Matchmaker", "can_fill_a_table"]

WIDE_SHARE = 0.05  # of rivals, drawn from all over the ladder
ANCHOR_SHARE = 0.2  # of those, because the anchor's error is part of every interval
JITTER = 0.05  # breaks ties, and varies the rivals when many are about as good
# A close rival is one of the best few, so that no player's games carry much of a rating. The same
# share carries more Elo of a rating with a larger error, so they are more for that.
RIVALS_PER_ELO = 0.8
FEWEST_RIVALS, MOST_RIVALS = 3, 12


class Preference(IntEnum):
    """How suitable a version is for a seat. The seat goes to one with the lowest value."""

    FIRST_CHOICE = 0
    NEW_AT_A_RANKED_TABLE = 1
    HOUSE_AGAIN = 2
    NEVER = 3


def can_fill_a_table(candidates: Sequence[Candidate], table_size: int) -> bool:
    """Whether there are rivals enough. One player's bots never meet, but house bots may repeat."""
    owners = {candidate.owner for candidate in candidates}
    return len(candidates) >= 2 and (None in owners or len(owners) >= table_size)


class Matchmaker:
    """Fills the tables of one ladder. A version is named by its place in `active`."""

    def __init__(
        self,
        candidates: Sequence[Candidate],
        *,
        table_size: int,
        games_per_match: int,
        anchor: int | None,
        chance: np.random.Generator,
        by_points: bool = False,
    ):
        self.active = ActiveVersions(candidates, table_size, games_per_match, by_points)
        self._table_size = table_size
        self._anchor = self.active.ids.index(anchor) if anchor in self.active.ids else None
        self._chance = chance

    def table(self, lead: int) -> list[int]:
        """The lead and its rivals."""
        return _fill(self.active, lead, self._table_size, self._anchor, self._chance)


def _fill(
    active: ActiveVersions,
    lead: int,
    table_size: int,
    anchor: int | None,
    chance: np.random.Generator,
) -> list[int]:
    new, need = active.new(), active.need()
    preference = np.where(
        new & ~new[lead], Preference.NEW_AT_A_RANKED_TABLE, Preference.FIRST_CHOICE
    )
    cost = active.cost(lead)
    close = active.gain(lead) / cost
    wide = (np.minimum(need, need[lead]) + need[lead] / 20) * np.sqrt(active.evenness(lead)) / cost

    table = [lead]
    while len(table) < table_size:
        if not active.house[table[-1]]:
            preference[active.owner == active.owner[table[-1]]] = Preference.NEVER
        preference[table[-1]] = Preference.NEVER
        if len(table) > 1:  # two different versions are seated, so the house may repeat
            preference[[place for place in table if active.house[place]]] = Preference.HOUSE_AGAIN
        open_to = preference == preference.min()
        if active.is_unlinked(lead):
            table.append(_draw(open_to * active.link_to_field(lead), chance))
        elif chance.random() >= WIDE_SHARE or active.untried()[lead]:
            table.append(_close_rival(active, lead, open_to * close, chance))
        elif anchor is not None and open_to[anchor] and chance.random() < ANCHOR_SHARE:
            table.append(anchor)
        else:
            table.append(_draw(open_to * wide, chance))
    return table


def _close_rival(
    active: ActiveVersions, lead: int, worth: Floats, chance: np.random.Generator
) -> int:
    """One of the versions that are worth most. A player's chance does not grow with their bots."""
    wanted = RIVALS_PER_ELO * np.sqrt(active.variance[lead])
    count = min(max(round(wanted), FEWEST_RIVALS), MOST_RIVALS, np.count_nonzero(worth))
    if active.untried()[lead]:  # best of all is another that waits for its first Elo
        count = 1
    best = np.argpartition(-worth * (1 + JITTER * chance.random(len(worth))), count - 1)[:count]
    owners = active.owner[best]
    bots = np.where(active.house[best], 1, (owners[:, None] == owners).sum(axis=1))
    suitable = active.evenness(lead)[best] ** 3 / active.cost(lead)[best] ** 1.5
    return int(best[_draw(suitable / bots, chance)])


def _draw(weights: Floats, chance: np.random.Generator) -> int:
    return int(chance.choice(len(weights), p=weights / weights.sum()))
