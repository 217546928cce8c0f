"""Sharing the workers' time between players."""

from collections.abc import Mapping

import numpy as np

from engine.rating.active_versions import ActiveVersions, Mask

BEHIND_MULTIPLE = 1 / 3
FAIR_MULTIPLE = 2.0
# On top of that, so that a quick new bot can earn its rank in one burst in a large field, where
# the typical player has had no recent match at all. The smaller of the two applies.
GRACE_SECONDS = 60.0
GRACE_SHARE = 1 / 8


class Shares:
    """Who has had no more than a fair share of recent worker time."""

    def __init__(self, active: ActiveVersions, worker_seconds: Mapping[int, float]):
        players, self._player = np.unique(active.owner, return_inverse=True)
        self._seconds = np.array([worker_seconds.get(player, 0.0) for player in players.tolist()])
        self._used = self._seconds[self._player]
        self._house = active.house
        self._grace = min(GRACE_SECONDS, GRACE_SHARE * self._seconds.sum())

    def within(self, among: Mask) -> Mask:
        """By version, whether its owner is near the median of the owners of those `among`.

        At least half of those owners pass, so workers never idle while someone needs games.
        """
        allowed: Mask = self._used <= FAIR_MULTIPLE * self._median(among) + self._grace
        return allowed | self._house

    def behind(self, among: Mask) -> Mask:
        """By version, whether its owner is far below that median."""
        starved: Mask = self._used < BEHIND_MULTIPLE * self._median(among)
        return starved & ~self._house

    def _median(self, among: Mask) -> float:
        counted = np.zeros(len(self._seconds), bool)
        counted[self._player[among & ~self._house]] = True
        used = np.sort(self._seconds[counted])
        return float(used[(len(used) - 1) // 2]) if len(used) else 0.0
