"""Choose the tables that teach the most about the order of a ladder.

Each table starts from a lead, the version that most needs games, and is filled with its rivals.
"""

from collections.abc import Mapping, Sequence
from enum import IntEnum
from random import Random

import numpy as np

from engine.rating.active_versions import ActiveVersions, Candidate, Floats, Mask
from engine.rating.fairness import Shares
from engine.rating.scale import RANKED_MARGIN, Z_95

__all__ = ["Candidate", "choose_tables"]

NEW_SHARE = 0.8  # of tables, while ranked versions wait too; uploads must not starve them
WIDE_SHARE = 0.1  # of rivals, drawn from all over the ladder
ANCHOR_SHARE = 0.1  # of those, because the anchor's error is part of every interval
NEWEST_ERROR = 50.0  # beyond which one new version is no more urgent than another
JITTER = 0.05  # breaks ties, and varies the rivals when many are about as good


class Preference(IntEnum):
    """How suitable a version is for a seat. The seat goes to one with the lowest value."""

    FIRST_CHOICE = 0
    NEW_AT_A_RANKED_TABLE = 1
    HOUSE_AGAIN = 2
    OVER_ITS_SHARE = 3
    NEVER = 4


def choose_tables(
    candidates: Sequence[Candidate],
    *,
    table_size: int,
    count: int,
    games_per_match: int,
    anchor: int | None,
    worker_seconds: Mapping[int, float],
    rng: Random,
    by_points: bool = False,
) -> list[tuple[int, ...]]:
    """Up to `count` tables of version ids in seat order; none once the ladder is settled.

    `worker_seconds` is the time that each player's bots took recently, say in the last hour.
    """
    owners = {candidate.owner for candidate in candidates}
    if len(candidates) < 2 or (None not in owners and len(owners) < table_size):
        return []
    active = ActiveVersions(candidates, table_size, games_per_match, by_points)
    shares = Shares(active, worker_seconds)
    within_anyones_share = shares.within(~active.house)
    anchor_place = active.ids.index(anchor) if anchor in active.ids else None
    chance = np.random.default_rng(rng.getrandbits(64))

    tables: list[tuple[int, ...]] = []
    while len(tables) < count and (needs_games := active.needs_games()).any():
        within_share = shares.within(needs_games)
        lead = _lead(active, needs_games & within_share, shares.behind(needs_games), chance)
        table = _fill(
            active, lead, table_size, within_share | within_anyones_share, anchor_place, chance
        )
        active.book(table)
        rng.shuffle(table)
        tables.append(tuple(active.ids[place] for place in table))
    return tables


def _lead(active: ActiveVersions, waiting: Mask, behind: Mask, chance: np.random.Generator) -> int:
    new, ranked = waiting & active.new(), waiting & ~active.new()
    if new.any() and (not ranked.any() or chance.random() < NEW_SHARE):
        urgency = np.clip(active.variance, (RANKED_MARGIN / Z_95) ** 2, NEWEST_ERROR**2)
        return _draw(np.where(new, urgency, 0), chance)
    if (ranked & behind).any():
        ranked &= behind
    return _best(ranked * active.need(), chance)


def _fill(
    active: ActiveVersions,
    lead: int,
    table_size: int,
    within_share: Mask,
    anchor: int | None,
    chance: np.random.Generator,
) -> list[int]:
    new, need = active.new(), active.need()
    preference = np.where(
        new & ~new[lead], Preference.NEW_AT_A_RANKED_TABLE, Preference.FIRST_CHOICE
    )
    preference[~within_share] = Preference.OVER_ITS_SHARE
    close = active.gain(lead)
    wide = (np.minimum(need, need[lead]) + need[lead] / 20) * np.sqrt(active.evenness(lead))
    wide[np.argmax(close * (np.arange(len(close)) != lead))] *= 1e-6  # it meets that one anyway

    table = [lead]
    while len(table) < table_size:
        if not active.house[table[-1]]:
            preference[active.owner == active.owner[table[-1]]] = Preference.NEVER
        preference[table[-1]] = Preference.NEVER
        if len(table) > 1:  # two different versions are seated, so the house may repeat
            preference[[place for place in table if active.house[place]]] = Preference.HOUSE_AGAIN
        open_to = preference == preference.min()
        if active.is_unlinked(lead):
            table.append(_draw(open_to * active.link_to_anchor(lead), chance))
        elif chance.random() >= WIDE_SHARE:
            table.append(_best(open_to * close, chance))
        elif anchor is not None and open_to[anchor] and chance.random() < ANCHOR_SHARE:
            table.append(anchor)
        else:
            table.append(_draw(open_to * wide, chance))
    return table


def _best(worth: Floats, chance: np.random.Generator) -> int:
    return int(np.argmax(worth * (1 + JITTER * chance.random(len(worth)))))


def _draw(weights: Floats, chance: np.random.Generator) -> int:
    return int(chance.choice(len(weights), p=weights / weights.sum()))
