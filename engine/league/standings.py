"""A league's results so far, and the ratings that follow from them."""

import operator
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from statistics import NormalDist
from typing import NamedTuple

import msgspec
import numpy as np

from engine.rating.fit import Fit, Rating, fit
from engine.rating.graph import Floats, Indices
from engine.rating.places import Place, Placed, Places
from engine.rating.tally import PAIR_KEY, MatchTally, PairTally, pair_tallies
from engine.referee import FaultKind, FaultReport
from engine.scheduling.costs import INSTANT, Pace, blended

AMOUNTS = [name for name in PairTally._fields if name not in PAIR_KEY]
amounts_of = operator.attrgetter(*AMOUNTS)


class SeatSummary(msgspec.Struct, frozen=True, omit_defaults=True):
    """What is kept of one contender in a match, apart from its score."""

    pace: Pace = INSTANT
    faults: dict[FaultKind, int] = {}
    forfeits: int = 0
    first_fault: FaultReport | None = None


class MatchSummary(msgspec.Struct, frozen=True):
    tally: MatchTally
    seats: list[SeatSummary]  # by contender


@dataclass
class Totals:
    """One bot's totals. A game in which it had two seats counts twice."""

    joined_at: int = 0  # the league's games before its first
    matches: int = 0
    games: int = 0
    halves: float = 0  # that it took from the league's other bots, as played
    meetings: int = 0  # with those, each worth two halves
    faults: Counter[FaultKind] = field(default_factory=Counter)
    forfeits: int = 0
    example_fault: FaultReport | None = None
    pace: Pace = INSTANT

    @property
    def score(self) -> float | None:
        return self.halves / (2 * self.meetings) if self.meetings else None

    @property
    def fault_rate(self) -> float | None:
        return (self.faults.total() + self.forfeits) / self.games if self.games else None

    def add(self, seat: SeatSummary, games: int) -> None:
        game_seconds = blended(self.pace.game, self.games, seat.pace.game * games, games)
        self.pace = Pace(seat.pace.start, game_seconds)
        self.games += games
        self.faults.update(seat.faults)
        self.forfeits += seat.forfeits
        self.example_fault = seat.first_fault or self.example_fault


class Line(NamedTuple):
    """A bot's line in the table."""

    bot: int
    rating: Rating
    totals: Totals
    place: Place | None  # None until it is rated
    close_to_above: bool


class Leads(NamedTuple):
    """How far the best of some bots is ahead of each of the others."""

    leader: int
    others: list[int]
    elos: Floats
    errors: Floats

    def doubts(self, tolerance: float) -> Floats:
        """For each other bot, the chance that it is truly more than this many Elo the stronger."""
        safety = (self.elos + tolerance) / self.errors
        return np.array([NormalDist().cdf(-each) for each in safety.tolist()])


def join(groups: Indices, bots: Sequence[int]) -> None:
    """Make one group of the groups of these bots."""
    for bot in bots[1:]:
        groups[groups == groups[bot]] = groups[bots[0]]


def _ties_every_deal(tally: MatchTally) -> bool:
    is_level = np.allclose(tally.scores(), 0.5)
    return is_level and np.allclose(tally.score_errors() or 0, 0, atol=1e-6)


class Standings:
    """Call `refit` after adding matches: the ratings are those of the last fit."""

    def __init__(
        self, bots: int, table_size: int, anchor: int | None = None, stretch: float | None = None
    ) -> None:
        self.table_size = table_size
        self.anchor = anchor
        self.stretch = stretch
        self.totals = [Totals() for _ in range(bots)]
        self.groups = np.arange(bots)  # by bot: the same number for all that games link
        self.games = 0
        self.without_luck = 0  # of those games
        self.unfitted_matches = 0
        # By the bots at the table: the deals of matches in which all tied every deal, and the rest.
        self.tied_deals: Counter[frozenset[int]] = Counter()
        self.other_deals: Counter[frozenset[int]] = Counter()
        self._rows: dict[tuple[int, int, bool], PairTally] = {}
        self.refit()

    def add(self, table: Sequence[int | None], match: MatchSummary) -> None:
        """Count a match. None stands for a bot that is not in this league."""
        present = {bot for bot in table if bot is not None}
        if len(present) < 2:
            return
        tally = match.tally
        for bot in present:
            if not self.totals[bot].matches:
                self.totals[bot].joined_at = self.games
            self.totals[bot].matches += 1
        self.games += tally.games
        self.without_luck += tally.games if tally.adjusted else 0
        self.unfitted_matches += 1
        join(self.groups, list(present))
        if None not in table:
            deals = self.tied_deals if _ties_every_deal(tally) else self.other_deals
            deals[frozenset(present)] += tally.deals
        for seated, seat in zip(table, match.seats, strict=True):
            if seated is not None:
                self.totals[seated].add(seat, tally.games)
        for pair in pair_tallies(tally, [-1 if bot is None else bot for bot in table]):
            if pair.first >= 0:
                self._add_pair(pair)

    def refit(self) -> None:
        bots = range(len(self.totals))
        self.fit: Fit = fit(
            self._rows.values(),
            table_size=self.table_size,
            anchor=self.anchor,
            wanted=bots,
            owners=dict.fromkeys(bots),  # as house bots, since nobody here throws games
            stretch=self.stretch,
        )
        self.fitted_games = [each.games for each in self.totals]
        self.unfitted_matches = 0
        # The Elos of two groups that no games link cannot be compared, so only one is rated.
        has_anchor = self.anchor is not None and self.fitted_games[self.anchor]
        largest = np.bincount(self.groups, self.fitted_games).argmax()
        group = self.groups[self.anchor] if has_anchor else largest
        self.rated = {bot for bot in bots if self.groups[bot] == group and self.fitted_games[bot]}

    def leads(self, bots: Sequence[int]) -> Leads:
        elos = self.fit.elos
        leader = max(bots, key=lambda bot: (bot in self.rated, elos[bot]))
        others = [bot for bot in bots if bot != leader]
        errors = np.array([self.fit.difference_error(leader, bot) for bot in others])
        gaps = np.array([elos[leader] - elos[bot] for bot in others])
        return Leads(leader, others, gaps, errors.clip(min=1e-6))

    def lines(self) -> list[Line]:
        """Best first. Unlike on a ladder, every rated bot has a rank."""
        ratings = self.fit.ratings
        placed = {
            bot: Placed(rating.elo, rating.error, rating.margin, is_ranked=True)
            for bot, rating in ratings.items()
            if bot in self.rated
        }
        places = Places(list(placed.values()))
        lines: list[Line] = []
        for bot in sorted(ratings, key=lambda bot: (bot not in placed, -ratings[bot].elo)):
            place = places.of(placed[bot]) if bot in placed else None
            is_close = bool(lines) and bot in placed and not self.fit.told_apart(lines[-1].bot, bot)
            lines.append(Line(bot, ratings[bot], self.totals[bot], place, is_close))
        return lines

    def _add_pair(self, pair: PairTally) -> None:
        first, second = self.totals[pair.first], self.totals[pair.second]
        first.halves += pair.points + pair.luck
        second.halves += 2 * pair.games - pair.points - pair.luck
        first.meetings += pair.games
        second.meetings += pair.games
        if old := self._rows.get(pair.key):
            sums = map(operator.add, amounts_of(old), amounts_of(pair))
            pair = pair._replace(**dict(zip(AMOUNTS, sums, strict=True)))
        self._rows[pair.key] = pair
