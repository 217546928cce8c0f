"""How many more games a ladder's versions will probably need: for a rank, and for a sure order."""

import math
from collections.abc import Sequence
from functools import cache
from statistics import NormalDist, median
from typing import NamedTuple

from engine.rating.ranking import errors_for_a_rank, steadied
from engine.rating.scale import (
    ELO_PER_LOGIT,
    LOOSE_ERROR,
    RANKED_GAMES,
    SETTLED_ERROR,
    SURE_LEAD,
    UNKNOWN_ERROR,
    pair_weight,
)
from engine.scheduling.costs import Pace, deals_for, match_seconds

# These are fitted to simulated classes, other than those that the benchmark judges.
UNEVEN = 1.1  # times the games between equals, since rivals are neither equal nor known exactly
LUCK_LEFT = 0.36, 0.5  # of the variance once luck is taken out: at two seats, and at more
USUAL_SPREAD = 80.0  # of the Elos in a field that has not played yet
TELLING_GAMES = (
    3_000  # of its versions in all, at which a ladder's noise counts as much as the usual
)
TELLING_ERROR = 25.0  # beyond which Elos say little of who is close
TELLING_GOAL_ERROR = 35.0  # at which a version's own place counts as much as the usual one
LAST_STEP = 0.09  # of the games that are needed
EARLY_STOP = 1.05  # an order is taken as sure at the first fit that makes it look so


class Standing(NamedTuple):
    """An active version on a ladder."""

    id: int
    owner: int | None  # None for a house bot
    elo: float
    error: float
    games: int
    provisional: bool
    games_to_confirm: int
    pace: Pace

    @property
    def is_waiting(self) -> bool:
        return self.provisional or self.games_to_confirm > 0


class Board(NamedTuple):
    """A ladder. For ranks it needs all its waiting versions, but only a sample of the others."""

    ladder: int
    standings: Sequence[Standing]
    table_size: int
    deals: int
    is_main: bool = True
    is_adjusted: bool = False  # luck is taken out of its matches
    upload_ages: Sequence[float] = ()  # seconds since its latest versions that replaced another

    def game_seconds(self, paces: Sequence[Pace]) -> float:
        deals = deals_for(paces, self.deals)
        return match_seconds(paces, deals) / deals / self.table_size

    def usual_pace(self) -> Pace:
        return Pace(*map(median, zip(*(each.pace for each in self.standings), strict=True)))

    def noise(self) -> float:
        """A typical version's games times the square of its error."""
        luck_left = LUCK_LEFT[self.table_size > 2] if self.is_adjusted else 1
        usual = UNEVEN * self.even_noise() * luck_left
        told = [each for each in self.standings if each.games and each.error < TELLING_ERROR]
        if not told:
            return usual
        shown = median(each.games * each.error**2 for each in told)
        # The errors of a young ladder are often too large for a while.
        trust = 1 / (1 + (TELLING_GAMES / sum(each.games for each in told)) ** 2)
        return float(usual ** (1 - trust) * shown**trust)

    def even_noise(self) -> float:
        """The same for raw games between equals."""
        return (2 * ELO_PER_LOGIT) ** 2 / (self.table_size - 1) / pair_weight(self.table_size)


class RankNeeds:
    """The games that each waiting version of a board has yet to play, and that an upload would."""

    def __init__(self, board: Board):
        standings = board.standings
        goals = errors_for_a_rank([each.elo for each in standings])
        by_standing = list(zip(standings, goals, strict=True))
        told = [goal for each, goal in by_standing if each.owner and each.error < TELLING_ERROR]
        self._usual_goal = median(told) if 2 * len(told) > len(goals) else _usual_goal(len(goals))
        self._usual_noise = board.noise()
        self._most = RANKED_GAMES / (board.table_size - 1) / pair_weight(board.table_size)
        self.of_an_upload = self._games_left(0, UNKNOWN_ERROR, self._usual_goal)
        self.by_standing = {
            each: max(
                each.provisional * self._games_left(each.games, each.error, goal),
                each.games_to_confirm,
            )
            for each, goal in by_standing
            if each.is_waiting and each.owner is not None
        }

    def _games_left(self, games: int, error: float, goal: float) -> float:
        """`goal` is the error that it must reach, if its Elo and its rivals' stay as they are."""
        noise = self._usual_noise
        if games:
            own = games * steadied(error, math.sqrt(noise / games)) ** 2
            trust = 1 / (1 + (error / goal) ** 2)
            noise = noise ** (1 - trust) * own**trust
        trust = 1 / (1 + (error / TELLING_GOAL_ERROR) ** 2)
        goal = self._usual_goal ** (1 - trust) * goal**trust
        return games_until(min(noise / goal**2, self._most), games)


def games_until(needed: float, played: int) -> float:
    """An error falls by fits and starts, so the last step takes longer than it seems."""
    return max(math.hypot(max(needed - played, 0), LAST_STEP * needed), 1)


@cache
def _usual_goal(field: int) -> float:
    count = min(field, 50)
    spread = NormalDist(sigma=USUAL_SPREAD)
    return median(errors_for_a_rank([spread.inv_cdf((n + 0.5) / count) for n in range(count)]))


def errors_to_settle(standings: Sequence[Standing]) -> dict[Standing, float]:
    """The error at which each needs no more games, as its order with both neighbours is sure."""
    in_order = sorted(standings, key=lambda each: each.elo)
    elos = [-math.inf, *(each.elo for each in in_order), math.inf]
    errors = {}
    for below, standing, above in zip(elos, in_order, elos[2:], strict=False):
        gap = min(standing.elo - below, above - standing.elo)
        error = EARLY_STOP * gap / SURE_LEAD / math.sqrt(2) if standing.error < TELLING_ERROR else 0
        errors[standing] = min(max(error, SETTLED_ERROR), LOOSE_ERROR)
    return errors
