"""The method of the release bcf6e8d, to measure against.

Its rating and matchmaking are loaded from git's history. Its scheduling was tied to the database,
so that part is written out again here.
"""

import io
import subprocess
import sys
import tarfile
import tempfile
from collections import Counter, defaultdict
from functools import cache
from importlib import import_module
from pathlib import Path
from random import Random
from statistics import fmean
from types import SimpleNamespace

import numpy as np

from tests.engine.rating.simulation import ANCHOR

COMMIT = "bcf6e8d"
PACKAGE = "released_rating"
DEALS = 25
HALF_LIFE = 1800
NEW_WEIGHT = 30
GRACE_SECONDS = 60
UNKNOWN_PACE = 1.0


@cache
def released():
    """Its engine.rating, by module."""
    command = ["git", "archive", f"{COMMIT}:engine/rating"]
    root = Path(__file__).parents[3]
    archive = subprocess.run(command, cwd=root, stdout=subprocess.PIPE, check=True).stdout
    with tempfile.TemporaryDirectory() as folder, tarfile.open(fileobj=io.BytesIO(archive)) as tar:
        Path(folder, PACKAGE).mkdir()
        for member in tar:
            source = tar.extractfile(member).read().replace(b"engine.rating", PACKAGE.encode())
            Path(folder, PACKAGE, member.name).write_bytes(source)
        sys.path.append(folder)
        names = "elo", "fit", "matchmaking", "scale", "tally"
        return SimpleNamespace(**{name: import_module(f"{PACKAGE}.{name}") for name in names})


class ReleasedLadder:
    """As outcomes.AdjustedLadder, on raw results."""

    def __init__(self, source, elos, owners, *, seed, seats=2, deals=DEALS):
        self.source, self.elos, self.seats, self.deals = source, elos, seats, deals
        self.chance, self.rng = np.random.default_rng([seed, seats]), Random(seed)
        self.rows = defaultdict(lambda: np.zeros(4, int))
        self.games = 0
        scale, candidate = released().scale, released().matchmaking.Candidate
        start = scale.ANCHOR_ELO, scale.UNKNOWN_ERROR, scale.UNKNOWN_MARGIN
        self.versions = {v: candidate(v, owner, *start, 0, True) for v, owner in enumerate(owners)}
        self.versions[ANCHOR] = self.versions[ANCHOR]._replace(margin=0, provisional=False)

    def tables(self, count, pending=(), seconds=None):
        candidates = [
            each._replace(pending=pending.count(each.id)) for each in self.versions.values()
        ]
        if any(each.provisional and each.owner is not None for each in candidates):
            candidates = [
                each._replace(provisional=False) if each.owner is None else each
                for each in candidates
            ]
        return released().matchmaking.choose_tables(
            candidates,
            seats=self.seats,
            count=count,
            games_per_match=self.deals * self.seats,
            anchor=ANCHOR,
            worker_seconds=seconds or {},
            rng=self.rng,
        )

    def record(self, table, deals):
        drawn = self.source.draw([self.elos[version] for version in table], deals, self.chance)
        tally = released().tally.tally_match(drawn.finishes)
        for pair in released().tally.pair_tallies(tally, table):
            self.rows[pair[:2]] += pair[2:]
        before = {v: released().elo.Estimate(*self.versions[v][2:4]) for v in table}
        for version, after in released().elo.step(tally, table, before, ANCHOR).items():
            games = self.versions[version].games + tally.games
            self._update(version, elo=after.elo, error=after.error, games=games)
        self.games += tally.games

    def refit(self):
        rows = [(*pair, *sums) for pair, sums in self.rows.items()]
        result = released().fit.fit(rows, seats=self.seats, anchor=ANCHOR, wanted=self.versions)
        for version, rating in result.ratings.items():
            self._update(version, **rating._asdict())
        return result

    def run(self, games, refit_every=20):
        while self.games < games:
            for _ in range(
                min(refit_every, -((self.games - games) // (self.deals * self.seats))) // 4 or 1
            ):
                tables = self.tables(4)
                for table in tables:
                    self.record(table, self.deals)
            result = self.refit()
            if not tables:
                break
        return result if self.games >= games else self.refit()

    def _update(self, version, **changes):
        self.versions[version] = self.versions[version]._replace(**changes)


class ReleasedScheduler:
    """Each ladder proposes tables, and a lottery between the ladders decides."""

    ladder_class = ReleasedLadder
    half_life = HALF_LIFE

    def __init__(self, ladders, paces, rng):
        self._ladders, self._rng, self._paces = ladders, rng, paces
        self._last_seconds = {}  # by ladder and version

    def shortfall(self, running, waiting):
        """Three matches wait, besides one for each that is running. The queue refills at half."""
        wanted = 3 + running
        return wanted - waiting if waiting <= wanted / 2 else 0

    def choose(self, count, under_way, used):
        """The next matches, each as its ladder, its versions, its deals and its payer."""
        seconds = Counter(used)
        for match in under_way:
            for version in match.versions:
                seconds[self._owner(version)] += self._pace(match.ladder, version)
        proposals = {
            seats: self._propose(seats, count, under_way, seconds) for seats in self._ladders
        }
        for _ in range(count):
            if not (next_up := {seats: tables[0] for seats, tables in proposals.items() if tables}):
                return
            if debuts := [seats for seats, (_, is_debut) in next_up.items() if is_debut]:
                seats = min(debuts)
            else:
                tickets = [self._tickets(table, seconds) for table, _ in next_up.values()]
                (seats,) = self._rng.choices(list(next_up), tickets)
            yield SimpleNamespace(ladder=seats, versions=proposals[seats].pop(0)[0], deals=DEALS)

    def bills(self, match, seconds):
        """Who pays what for a finished match. Each player pays for their own bot."""
        bills = Counter()
        for version in match.versions:
            pace = self._paces[version]
            own = match.ladder * (pace.start + match.deals * pace.game)
            self._last_seconds[match.ladder, version] = own
            bills[self._owner(version)] += own
        if len(bills) > 1:
            del bills[-1]
        return bills

    def _propose(self, seats, count, under_way, seconds):
        ladder = self._ladders[seats]
        pending = [v for match in under_way if match.ladder == seats for v in set(match.versions)]
        untried = {v for v, each in ladder.versions.items() if not each.games} - set(pending)
        untried = {version for version in untried if self._is_new(seats, version)}
        proposals = []
        for table in ladder.tables(count, pending, seconds):
            proposals.append((table, not untried.isdisjoint(table)))
            untried.difference_update(table)
        return sorted(proposals, key=lambda proposal: not proposal[1])

    def _tickets(self, table, seconds):
        seats = len(table)
        new = [version for version in table if self._is_new(seats, version)]
        served = new or [version for version in table if self._owner(version) != -1] or table
        used = fmean(seconds[self._owner(version)] for version in served)
        cost = sum(self._pace(seats, version) for version in table)
        return (NEW_WEIGHT / (seats - 1) if new else 1) / (used + GRACE_SECONDS) ** 2 / cost

    def _is_new(self, seats, version):
        return self._ladders[seats].versions[version].provisional and self._owner(version) != -1

    def _owner(self, version):
        owner = self._ladders[2].versions[version].owner
        return -1 if owner is None else owner

    def _pace(self, seats, version):
        return self._last_seconds.get((seats, version), UNKNOWN_PACE)
