"""A ladder in memory, which drives the rating code as the service does."""

from collections import Counter
from itertools import islice
from random import Random

import numpy as np

from engine.rating.elo import Estimate, step
from engine.rating.fit import fit
from engine.rating.matchmaking import Candidate
from engine.rating.scale import ANCHOR_ELO, ELO_PER_LOGIT, UNKNOWN_ERROR, UNKNOWN_MARGIN
from engine.rating.tally import pair_tallies, tally_match
from engine.scheduling.planner import Field, plan

ANCHOR = 0


def random_ranks(elos, deals, rng):
    """A match in which each pair's chances are exactly those that their Elos promise."""
    luck = rng.gumbel(size=(deals, len(elos), len(elos)))
    performances = np.array(elos) / ELO_PER_LOGIT + luck
    return ((-performances).argsort().argsort() + 1).tolist()


def by_strength(elos, seed, deals=25):
    """A way to play tables, for versions whose true Elos are indexed by id."""
    rng = np.random.default_rng(seed)
    return lambda table: random_ranks([elos[version] for version in table], deals, rng)


class Rows(dict):
    """The additive rows of a ladder."""

    def add(self, tally, versions, sign=1):
        for pair in pair_tallies(tally, versions):
            old = self[pair.key].amounts if pair.key in self else {}
            sums = {name: old.get(name, 0) + sign * each for name, each in pair.amounts.items()}
            self[pair.key] = pair._replace(**sums)


class Ladder:
    def __init__(self, play, owners, *, seats=2, deals=25, seed=0, stretch=None):
        """`play` turns a table into ranks. `owners` is by version id, with None for the house."""
        self.play = play
        self.seats = seats
        self.stretch = stretch
        self.deals = deals
        self.games_per_match = deals * seats
        self.rng = Random(seed)
        self.rows = Rows()
        self.versions = {}
        self.owners = {}  # of retired versions too
        self.worker_seconds = Counter()
        self.matches = self.games = 0
        self._fitted_at = 0
        for version, owner in enumerate(owners):
            self.enter(version, owner)

    def enter(self, version, owner, **more):
        self.owners[version] = owner
        margin = 0 if version == ANCHOR else UNKNOWN_MARGIN
        self.versions[version] = Candidate(
            version, owner, ANCHOR_ELO, UNKNOWN_ERROR, margin, 0, version != ANCHOR, **more
        )

    def field(self):
        candidates, by_points = list(self.versions.values()), self.stretch is not None
        return Field(self.seats, candidates, self.seats, self.deals, ANCHOR, by_points=by_points)

    def estimates(self, table):
        return [Estimate(self.versions[each].elo, self.versions[each].error) for each in table]

    def tables(self, count):
        """The next tables, whose time is charged at once."""
        matches = list(islice(plan([self.field()], self.worker_seconds, self.rng), count))
        for match in matches:
            self.worker_seconds[match.payer] += match.seconds
        return [match.versions for match in matches]

    def record(self, table):
        self.count(table, tally_match(self.play(table)))

    def count(self, table, tally):
        self.rows.add(tally, table)
        before = dict(zip(table, self.estimates(table), strict=True))
        for version, after in step(tally, table, before, ANCHOR, self.stretch).items():
            old = self.versions[version]
            self.versions[version] = old._replace(
                elo=after.elo,
                error=after.error,
                games=old.games + tally.games,
                games_to_confirm=max(old.games_to_confirm - tally.games, 0),
            )
        self.matches += 1
        self.games += tally.games

    def refit(self):
        result = fit(
            self.rows.values(),
            table_size=self.seats,
            anchor=ANCHOR,
            wanted=self.versions,
            owners=self.owners,
            ranked=[each.id for each in self.versions.values() if not each.provisional],
            stretch=self.stretch,
        )
        for version, rating in result.ratings.items():
            self.versions[version] = self.versions[version]._replace(**rating._asdict())
        self._fitted_at = self.matches
        return result

    def run(self, games, refit_every=20):
        """Play until that many games in all, or until idle, and return the fit."""
        while self.games < games:
            tables = self.tables(min(4, -((self.games - games) // self.games_per_match)))
            if not tables and self._fitted_at == self.matches:
                break
            for table in tables:
                self.record(table)
            if not tables or self.matches >= self._fitted_at + refit_every:
                self.refit()
        return self.refit()
