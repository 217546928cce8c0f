"""Which bots of a league play next, and when it has played enough.

The planner chooses a lead, and the bots that may meet it. A ladder's matchmaking fills the table.
"""

import math
from collections.abc import Collection, Sequence
from typing import NamedTuple

import numpy as np

from engine.league.standings import Leads, Standings, join
from engine.rating.graph import Floats, Indices
from engine.rating.matchmaking import Candidate, Matchmaker
from engine.scheduling.costs import FEWEST_DEALS, deals_for

LEAST_GAMES = 100  # for every bot, however poorly it starts
LEAST_SHARE = 1 / 3  # of its even share of a small number of games
LEAST_MATCHES = 4  # over which those games are spread
OTHERS_SHARE = 1 / 3  # of an even share, for a bot that is there only to be compared with
LONGEST_MATCH = 4  # times the game's usual deals; a long match spends less on starting its bots
MATCH_SHARE = 1 / 10  # of its bots' games so far, at the most, for a match of more than the usual
# The chance of a mistake at which the best counts as found. It is looked at after every match, so
# true mistakes are a few times as common.
SURE = 0.01
BEYOND_DOUBT = 0.001  # and at which games that are left go to the other places
# No bot plays on past this many games, times the square of the tolerance in Elo. If A beats B
# beats C beats A, no number of games would settle their order.
MOST_GAMES_BY_ELO = 2_000_000
ANY_RIVAL = 0.1  # of the lead's claim: what a match is worth if its rival cannot be the best
CLOSE_WORTH = 0.7  # a rival that is worth this share of the last to get a seat may get it instead
BOTS_FOR_A_STALE_MATCH = 8  # so that a large league does not spend its time on fits


class Goal(NamedTuple):
    candidates: Sequence[int]  # the bots of which the best is wanted
    games: int | None = None  # in all; without it, the league plays until it is sure
    tolerance: float = 10.0  # Elo, by which a bot may be better than the one that is named
    evenly: bool = False  # every place matters as much as the first


class PlannedMatch(NamedTuple):
    bots: list[int]
    deals: int


class Planner:
    """Make it once the standings have the kept results. It refits them when it needs to."""

    def __init__(
        self, standings: Standings, goal: Goal, usual_deals: int, chance: np.random.Generator
    ) -> None:
        self._standings = standings
        self._goal = goal
        self._usual_deals = usual_deals
        self._chance = chance
        self._seats = standings.table_size
        self._bots = bots = list(range(len(standings.totals)))
        self._pending: list[PlannedMatch] = []
        self._late: list[int] = []  # bots that came after the others had played
        self._late_until = 0  # they lead every match until the league has this many games
        self._least_games = LEAST_GAMES
        self.last_game: int | None = None  # the league's games when it ends, if that is known
        if goal.games is not None:
            self._late, self._late_until = _late_bots(standings, goal.games / len(bots))
            self.last_game = max(goal.games, standings.games, self._late_until)
            even = goal.games * self._seats / len(bots)
            self._least_games = min(LEAST_GAMES, math.ceil(LEAST_SHARE * even))

    def next_table(self) -> PlannedMatch | None:
        """The next match, which counts as under way until `ended`. None if none is wanted now."""
        standings = self._standings
        if standings.unfitted_matches > len(self._bots) // BOTS_FOR_A_STALE_MATCH:
            standings.refit()
        if self._games_left() < self._seats:
            return None
        choice = self._choose()
        if not choice and standings.unfitted_matches:
            standings.refit()
            choice = self._choose()
        if not choice:
            return None
        bots = self._seated(*choice)
        table = PlannedMatch(bots, self._deals(bots))
        self._pending.append(table)
        return table

    def ended(self, table: PlannedMatch) -> None:
        self._pending.remove(table)

    def is_sure(self) -> bool:
        """Whether no candidate is likely to be better than the leader by over the tolerance."""
        leads = self._standings.leads(self._goal.candidates)
        return bool(leads.doubts(self._goal.tolerance).sum() <= SURE)

    def _choose(self) -> tuple[int, Collection[int]] | None:
        """The next lead, and those from whom its rivals come."""
        games = self._games()
        leading = self._late if self._all_games() < self._late_until else self._bots
        if choice := self._link(games):
            return choice
        neediest = min(self._shuffled(leading), key=games.__getitem__)
        if games[neediest] < self._least_games:
            return neediest, self._bots
        if self._goal.evenly:
            return self._for_any_place(leading)

        leads = self._standings.leads(self._goal.candidates)
        if self._goal.games is None:
            doubts = leads.doubts(self._goal.tolerance)
            most = MOST_GAMES_BY_ELO / self._goal.tolerance**2
            leading = [bot for bot in leading if games[bot] < most]
            if doubts[np.isin(leads.others, leading)].sum() <= SURE:
                return None
        elif leads.doubts(0).sum() <= BEYOND_DOUBT:
            return self._for_any_place(leading)
        for bot in leading:
            if bot not in self._goal.candidates and games[bot] < OTHERS_SHARE * games.mean():
                return bot, self._bots
        claims = self._claims(leads, games)
        lead = max(leading, key=claims.__getitem__)
        return lead, self._best_rivals(lead, claims)

    def _best_rivals(self, lead: int, claims: Floats) -> list[int]:
        """Those with the highest claims, unless misfit leaves little to learn from the pair."""
        levels = self._standings.fit.levels(lead)
        level = np.array([levels.get(bot, 1) for bot in self._bots])
        worth = level**2 * (claims + ANY_RIVAL * claims[lead])
        worth[lead] = 0
        last_seated = np.sort(worth)[::-1][: self._seats - 1][-1]
        best: list[int] = np.flatnonzero(worth >= CLOSE_WORTH * last_seated).tolist()
        return best

    def _link(self, games: Floats) -> tuple[int, Collection[int]] | None:
        """A match between two groups of bots that no games link, while there are such groups."""
        groups = self._groups()
        sizes = np.bincount(groups)[groups]
        if sizes[0] == len(groups):
            return None
        lead = min(self._shuffled(self._bots), key=lambda bot: (sizes[bot], games[bot]))
        return lead, np.flatnonzero(groups != groups[lead]).tolist()

    def _for_any_place(self, leading: Sequence[int]) -> tuple[int, Collection[int]] | None:
        """As on a ladder: first the provisional bots, then those whose order is most in doubt."""
        active = self._matchmaker(self._bots).active
        new, need = active.new(), active.need()
        if self._goal.games is None and not new.any():
            return None
        places = [place for place, bot in enumerate(active.ids) if bot in leading]
        is_urgent = new & (self._goal.games is None)
        return active.ids[max(places, key=lambda at: (is_urgent[at], need[at]))], self._bots

    def _claims(self, leads: Leads, games: Floats) -> Floats:
        """By bot, what a game is worth to the search for the best.

        That is the Elo that may be lost by passing it over (its expected improvement), times the
        variance of its rating. The leader has a part in every such doubt.
        """
        z = leads.elos / leads.errors
        density = np.exp(-(z**2) / 2) / math.sqrt(2 * math.pi)
        at_stake = np.zeros(len(games))
        at_stake[leads.others] = np.maximum(leads.errors * (density - z * leads.doubts(0)), 1e-200)
        at_stake[leads.leader] = at_stake.sum() / 2
        ratings, fitted = self._standings.fit.ratings, np.array(self._standings.fitted_games)
        variance = np.array([ratings[bot].error ** 2 for bot in self._bots])
        # Games that the fit has not seen will lower the variance too.
        claims: Floats = at_stake * variance * (fitted + 1) / (games + 1)
        return claims

    def _seated(self, lead: int, rivals: Collection[int]) -> list[int]:
        field = sorted({lead, *rivals})
        if len(field) < self._seats:  # one of the rivals is enough; others are better than repeats
            spare = [bot for bot in self._shuffled(self._bots) if bot not in field]
            field += spare[: self._seats - len(field)]
        matchmaker = self._matchmaker(field)
        ids = matchmaker.active.ids
        return [ids[place] for place in matchmaker.table(ids.index(lead))]

    def _matchmaker(self, bots: Sequence[int]) -> Matchmaker:
        standings, games = self._standings, self._games()
        candidates = [
            Candidate(
                id=bot,
                owner=None,  # as house bots, which may all meet, and may fill several seats
                **standings.fit.ratings[bot]._asdict(),
                games=standings.fitted_games[bot],
                pending=int(games[bot]) - standings.fitted_games[bot],
                start_seconds=standings.totals[bot].pace.start,
                game_seconds=standings.totals[bot].pace.game,
            )
            for bot in bots
        ]
        return Matchmaker(
            candidates,
            table_size=self._seats,
            games_per_match=self._usual_deals * self._seats,
            anchor=standings.anchor,
            chance=self._chance,
            by_points=standings.stretch is not None,
        )

    def _deals(self, bots: Sequence[int]) -> int:
        totals = [self._standings.totals[bot] for bot in bots]
        fewest_games = min(each.games for each in totals)
        if not fewest_games:  # nobody knows yet how slow it is
            most = FEWEST_DEALS
        elif self._games()[bots].min() < self._least_games:
            most = math.ceil(self._least_games / LEAST_MATCHES / self._seats)
        else:
            long = min(
                int(MATCH_SHARE * fewest_games / self._seats), LONGEST_MATCH * self._usual_deals
            )
            most = max(min(self._usual_deals, fewest_games // (2 * self._seats)), long)
        # As short as a ladder's first match, so that little is lost if the command is stopped.
        deals = deals_for([each.pace for each in totals], max(most, FEWEST_DEALS), is_first=True)
        links = max(len(set(self._groups().tolist())) - 1, 1)  # each may need a match of its own
        return max(int(min(deals, self._games_left() / self._seats / links)), 1)

    def _games(self) -> Floats:
        """By bot, with those that are under way."""
        games = np.array([each.games for each in self._standings.totals], float)
        for table in self._pending:
            np.add.at(games, table.bots, table.deals * self._seats)
        return games

    def _groups(self) -> Indices:
        """The standings' groups, once the matches under way have ended."""
        groups = self._standings.groups.copy()
        for table in self._pending:
            join(groups, table.bots)
        return groups

    def _all_games(self) -> int:
        return self._standings.games + self._seats * sum(each.deals for each in self._pending)

    def _games_left(self) -> float:
        return math.inf if self.last_game is None else self.last_game - self._all_games()

    def _shuffled(self, bots: Sequence[int]) -> list[int]:
        order: list[int] = self._chance.permutation(bots).tolist()
        return order


def _late_bots(standings: Standings, share: float) -> tuple[list[int], int]:
    """The bots that joined after the others had their shares, and the game at which theirs end.

    Each bot brings `share` games to the league, from the time that it joins. As this follows from
    the kept results alone, a league that was stopped comes to the same answer.
    """
    joined = [each.joined_at if each.games else standings.games for each in standings.totals]
    late: list[int] = []
    until = 0.0
    for bot in sorted(range(len(joined)), key=joined.__getitem__):
        if joined[bot] > until:
            late, until = [bot], joined[bot]
        elif late:
            late.append(bot)
        until += share
    return late, int(until) if late else 0
