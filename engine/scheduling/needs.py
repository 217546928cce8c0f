"""How many more games a ladder's versions will probably need: for a rank, and for a sure order."""

import math
from collections.abc import Sequence
from statistics import median
from typing import NamedTuple

from engine.rating.ranking import errors_for_a_rank, steadied
from engine.rating.scale import (
    ELO_PER_LOGIT,
    LOOSE_ERROR,
    NEXT_VERSION_SPREAD,
    RANKED_GAMES,
    SETTLED_ERROR,
    SURE_LEAD,
    UNKNOWN_ERROR,
    pair_weight,
)
from engine.scheduling.costs import Pace, deals_for, match_seconds

# These are fitted to simulated classes, other than those that the benchmark judges.
UNEVEN = 1.1  # times the games between equals, since rivals are neither equal nor known exactly
LUCK_LEFT = 0.27, 0.4  # of the variance once luck is taken out: at two seats, and at more
USUAL_SPREAD = 80.0  # of the Elos in a field that has not played yet
TELLING_GAMES = 3_000  # of all its versions, at which a ladder's noise counts as much as the usual
TELLING_ERROR = 25.0  # beyond which Elos say little of who is close
LAST_STEP = 0.09  # of the games that are needed
EARLY_STOP = 1.05  # an order is taken as sure at the first fit that makes it look so

QUARTILE = 0.6745  # of a normal distribution, in standard deviations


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
    previous_elo: float | None = None  # of the last version of its bot that played here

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


class Need(NamedTuple):
    """What a version needs for a rank."""

    games: float  # that it has yet to play
    crowding: float = 1  # the games that its place asks for in all, over those of the usual place


class RankNeeds:
    """The need of each waiting version of a board, and that of an upload."""

    def __init__(self, board: Board):
        goals = _likely_goals(board.standings)
        self._usual_goal, self._usual_noise = median(goals), board.noise()
        self._most = RANKED_GAMES / (board.table_size - 1) / pair_weight(board.table_size)
        self.of_an_upload = Need(self._games_left(0, UNKNOWN_ERROR, self._usual_goal))
        self.by_version = {
            each.id: self._need(each, goal)
            for each, goal in zip(board.standings, goals, strict=True)
            if each.is_waiting and each.owner is not None
        }

    def _need(self, own: Standing, goal: float) -> Need:
        games = own.provisional * self._games_left(own.games, own.error, goal)
        return Need(max(games, own.games_to_confirm), (self._usual_goal / goal) ** 2)

    def _games_left(self, games: int, error: float, goal: float) -> float:
        """`goal` is the error that it must reach."""
        noise = self._usual_noise
        if games:
            own = games * steadied(error, math.sqrt(noise / games)) ** 2
            trust = 1 / (1 + (error / goal) ** 2)
            noise = noise ** (1 - trust) * own**trust
        return games_until(min(noise / goal**2, self._most), games)


def games_until(needed: float, played: int) -> float:
    """An error falls by fits and starts, so the last step takes longer than it seems."""
    return max(math.hypot(max(needed - played, 0), LAST_STEP * needed), 1)


def _likely_goals(standings: Sequence[Standing]) -> list[float]:
    """The error that each must reach for a rank, at the place where it will probably end up.

    Until its own games say more, that is near its predecessor, or else anywhere in the field.
    """
    played = [each for each in standings if each.games] or standings
    middle = median(each.elo for each in played)
    shown = median(abs(each.elo - middle) for each in played) / QUARTILE
    spread = math.sqrt(max(shown**2 - median(each.error for each in played) ** 2, USUAL_SPREAD**2))
    elos, variances = [], []
    for each in standings:
        guess, doubt = middle, spread
        if each.previous_elo is not None:
            guess, doubt = each.previous_elo, NEXT_VERSION_SPREAD
        own_share = doubt**2 / (doubt**2 + each.error**2) if each.games else 0
        elos.append(guess + own_share * (each.elo - guess))
        variances.append((1 - own_share) * doubt**2)
    of_a_rival = median(variances)
    return errors_for_a_rank(elos, [math.sqrt(own + of_a_rival) for own in variances])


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
