"""A ladder's active versions side by side, and how much each would gain from another match."""

from collections.abc import Sequence
from statistics import median
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from engine.rating.scale import (
    ANCHOR_ELO,
    ELO_PER_LOGIT,
    LINKED_MARGIN,
    LOOSE_ERROR,
    NEXT_VERSION_SPREAD,
    RANKED_MARGIN,
    SETTLED_ERROR,
    SURE_LEAD,
    Z_95,
    pair_weight,
)
from engine.scheduling.costs import CHEAP_SECONDS, INSTANT

Floats = NDArray[np.float64]
Mask = NDArray[np.bool_]

HOUSE = -1  # in place of an owner's id
UNLINKED_MULTIPLE = 1.7  # of the error that its games would give against rivals known exactly
LEAST_NEIGHBOURS = 0.02  # so that a version far from all others gets its turn too
# Standard errors of a gap. An order is in doubt by the share of these that its gap is within.
DOUBTS = 1, 2, SURE_LEAD
LEAST_LUCK = 0.01
FIRST_VERSION_SPREAD = 300.0  # Elo, of a first version about the middle of the field


class Candidate(NamedTuple):
    """An active version on a ladder."""

    id: int
    owner: int | None  # None for a house bot
    elo: float
    error: float
    margin: float
    games: int
    provisional: bool  # by the last fit; True before the first
    pending: int = 0  # its games in matches that are waiting or running
    games_to_confirm: int = 0  # fresh games that a restored version has yet to finish
    start_seconds: float = INSTANT.start  # these two are its Pace
    game_seconds: float = INSTANT.game
    previous_elo: float | None = None  # of the last version of its bot that played here


class ActiveVersions:
    """The candidates as arrays in order of Elo, with pending matches counted as played."""

    def __init__(
        self,
        candidates: Sequence[Candidate],
        table_size: int,
        games_per_match: int,
        by_points: bool = False,
    ):
        ids, owners, *columns = zip(*candidates, strict=True)
        numbers = np.array(columns, float)
        elo, error, margin, games, *_, previous_elo = numbers
        numbers[0] = _likely_elos(elo, error, margin, games, previous_elo)
        order = np.argsort(numbers[0], kind="stable")
        *figures, self.start_seconds, self.game_seconds, _ = numbers[:, order]
        self._elo, error, self._margin, games, provisional, pending, games_to_confirm = figures
        self.ids: list[int] = np.array(ids)[order].tolist()
        self.owner = np.array([HOUSE if owner is None else owner for owner in owners])[order]
        self.house: Mask = self.owner == HOUSE

        per_game = (table_size - 1) * pair_weight(table_size) / 4 / ELO_PER_LOGIT**2
        self._per_game = per_game
        self._per_match = per_game * games_per_match
        if by_points:
            luck = _share_of_usual_luck(error, games * per_game, games >= games_per_match)
            self._elo, error = self._elo / luck, error / luck
        # Not the error alone: it hardly falls for a bot that wins every game, or for two that meet
        # only each other, and they would play for ever.
        self._precision: Floats = np.maximum(1 / np.maximum(error, 1) ** 2, games * per_game)
        self._precision += pending * per_game
        self._error: Floats = error
        self._games: Floats = games + pending
        self._provisional: Mask = provisional > 0
        self._to_confirm: Floats = games_to_confirm - pending

        close = np.diff(self._elo) < SURE_LEAD * np.hypot(error[1:], error[:-1])
        self._unsure: Mask = np.append(close, False) | np.append(False, close)
        self._crowding = _crowding(self._elo, self.variance)

    @property
    def variance(self) -> Floats:
        return 1 / self._precision

    def new(self) -> Mask:
        """Which versions are waiting for a rank."""
        return self._provisional | (self._to_confirm > 0)

    def untried(self) -> Mask:
        """Which versions are waiting for their first match."""
        untried: Mask = self._provisional & (self._games == 0)
        return untried

    def needs_games(self) -> Mask:
        """Which versions need more games."""
        imprecise: Mask = self.variance > np.where(self._unsure, SETTLED_ERROR, LOOSE_ERROR) ** 2
        return self.new() | imprecise

    def is_unlinked(self, lead: int) -> bool:
        """Whether it has games enough for a rank, but they do not tie it to the field."""
        own_error = np.sqrt(self.variance[lead])
        loose = self._error[lead] > UNLINKED_MULTIPLE * own_error
        return bool(self._provisional[lead] and Z_95 * own_error <= RANKED_MARGIN and loose)

    def link_to_field(self, lead: int) -> Floats:
        """How well a match with each version would link the lead to the field.

        A rival that is itself loosely linked is of no use.
        """
        margin = np.minimum(self._margin, Z_95 * self._error)
        firmness: Floats = np.maximum(1 - (margin / LINKED_MARGIN) ** 2, 1e-9)
        return firmness * self.evenness(lead)

    def need(self) -> Floats:
        """How much each version needs a game: more for a large error and for unsure neighbours."""
        return self._crowding * self.variance

    def evenness(self, lead: int) -> Floats:
        """What a game against each version tells, as a share of what an even game does."""
        gaps: Floats = self._elo - self._elo[lead]
        evenness: Floats = 1 - np.tanh(gaps / ELO_PER_LOGIT / 2) ** 2
        return evenness.clip(min=1e-9)

    def gain(self, lead: int) -> Floats:
        """The worth of a match with each version: to both, and twice over to their own order."""
        need, variance = self.need(), self.variance
        both = variance + variance[lead]
        leads = np.abs(self._elo - self._elo[lead]) / np.sqrt(both)
        doubt = 1 - np.searchsorted(DOUBTS, leads) / len(DOUBTS)
        mutual = 2 * doubt * variance * variance[lead] / both
        gains: Floats = (need + need[lead] + 2 * mutual) / (both + 1 / self._per_match)
        return gains * self.evenness(lead)

    def cost(self, lead: int) -> Floats:
        """The seconds that a game with each version takes. Quick bots all cost about the same."""
        seconds: Floats = self.game_seconds + self.game_seconds[lead] + CHEAP_SECONDS
        return seconds

    def book(self, table: Sequence[int], games: int) -> None:
        """Count a pending match for the versions at these places."""
        places = list(set(table))
        self._precision[places] += games * self._per_game
        self._games[places] += games
        self._to_confirm[places] -= games


def _likely_elos(
    elo: Floats, error: Floats, margin: Floats, games: Floats, previous_elo: Floats
) -> Floats:
    """Where each version probably stands, which is where its rivals should come from.

    Until its own games say more, that is near its predecessor, or else in the middle of the field.
    No rating takes this guess in.
    """
    middle = median(elo[games > 0].tolist() or [ANCHOR_ELO])
    is_first = np.isnan(previous_elo)
    guess = np.where(is_first, middle, previous_elo)
    spread = np.where(is_first, FIRST_VERSION_SPREAD, NEXT_VERSION_SPREAD)
    own_share = np.where(games > 0, spread**2 / (spread**2 + error**2), 0)
    return np.where(margin == 0, elo, guess + own_share * (elo - guess))  # the anchor's is fixed


def _share_of_usual_luck(error: Floats, usual_precision: Floats, has_played: Mask) -> float:
    """The typical error, as a share of what as many won or lost games would leave.

    Careful bots may play for far smaller stakes than the random play that set the scale. Their
    ratings then lie close together, and would all seem settled long before their order is.
    """
    shares = (error * np.sqrt(usual_precision))[has_played]
    return float(np.clip(np.median(shares), LEAST_LUCK, 1)) if len(shares) else 1.0


def _crowding(elo: Floats, variance: Floats) -> Floats:
    """For each version, its neighbours of unsure order, each counted by how unsure that is.

    Each counts in part until the order is sure. If a lead that is only luck ended a version's
    games, that luck would stay in its rating, and intervals would miss too often.
    """
    reach = np.outer(DOUBTS, np.sqrt(2 * variance))
    neighbours = np.searchsorted(elo, elo + reach) - np.searchsorted(elo, elo - reach) - 1
    crowding: Floats = np.maximum(neighbours.mean(axis=0), LEAST_NEIGHBOURS)
    return crowding
