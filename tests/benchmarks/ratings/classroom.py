"""A class of 30 uploads at once to an arena with two workers, and waits for its ranks.

The clock is simulated. The ladders are Cheeky Monkey's, at two seats and at four.
"""

import heapq
from collections import Counter, deque
from itertools import combinations, count, islice
from random import Random
from typing import NamedTuple

import numpy as np

from engine.rating.scale import Z_95
from engine.scheduling.costs import INSTANT, Pace, match_seconds
from engine.scheduling.planner import LadderMatch, plan
from engine.scheduling.shares import PLAYERS
from tests.benchmarks.ratings.outcomes import AdjustedLadder, wrong_share

WORKERS = 2
FIT_EVERY = 60  # seconds; the service fits more often, which would only make this slower
HOUSE = {1500: INSTANT, 1700: Pace(INSTANT.start, 0.02), 1000: INSTANT}  # greedy, expert, random
CLASS_ELO, SPREAD = 1600, 80
# A seat makes 75 moves a game. The whole clock is 20 ms a move and a reserve of 500 ms.
THINKING, WHOLE_CLOCK = Pace(INSTANT.start, 0.75), Pace(INSTANT.start, 2.0)
PACES = [*HOUSE.values(), *[THINKING] * 27, *[WHOLE_CLOCK] * 3]
PUPILS = range(len(HOUSE), len(PACES))
GAME_LENGTH_SPREAD = 0.2


class Scheduler:
    """Today's planner, as the service calls it."""

    ladder_class = AdjustedLadder
    half_life = PLAYERS.half_life

    def __init__(self, ladders, paces, rng):
        self._ladders, self._rng = ladders, rng
        for ladder in ladders.values():
            for version, (start, game) in enumerate(paces):
                known = ladder.versions[version]._replace(start_seconds=start, game_seconds=game)
                ladder.versions[version] = known

    def shortfall(self, running, waiting):
        """Slow matches are chosen only for a worker that is free."""
        return WORKERS - running - waiting

    def choose(self, count, under_way, used):
        used, pending = Counter(used), Counter()
        for match in under_way:
            used[match.payer] += match.seconds
            for version in set(match.versions if isinstance(match, LadderMatch) else ()):
                pending[match.ladder, version] += match.deals * match.ladder
        return islice(self.next_matches(self.fields(pending), used, under_way), count)

    def next_matches(self, fields, used, under_way):
        return plan(fields, used, self._rng)

    def fields(self, pending):
        for seats, ladder in self._ladders.items():
            field = ladder.field()
            booked = [
                each._replace(pending=games) if (games := pending.get((seats, each.id))) else each
                for each in field.candidates
            ]
            yield field._replace(candidates=booked, is_main=seats == 2)

    def bills(self, match, seconds):
        return {match.payer: seconds}


class Classroom:
    """`ladders` are keyed by their seats. `used` is each payer's faded time."""

    def __init__(self, source, seed, scheduler_class=Scheduler, elos=None, paces=PACES):
        """`elos` and `paces` are by version, with the house's first."""
        self._chance = np.random.default_rng(seed)
        self.elos = elos or [*HOUSE, *self._chance.normal(CLASS_ELO, SPREAD, len(PUPILS))]
        owners = [None] * len(HOUSE) + list(range(len(HOUSE), len(paces)))
        self.ladders = {
            seats: scheduler_class.ladder_class(source, self.elos, owners, seats=seats, seed=seed)
            for seats in (2, 4)
        }
        self.paces = list(paces)
        self.scheduler = scheduler_class(self.ladders, self.paces, Random(seed))
        self.fit_every = FIT_EVERY
        self.now = 0.0
        self.used = Counter()
        self.seconds_by_ladder = Counter()
        self._waiting, self._running = deque(), []
        self._numbers = count()

    def play(self):
        """Yield each match as it ends, until no ladder wants more."""
        fitted_at, changed = 0.0, set()
        while self._start_matches():
            ends, _, seconds, match = heapq.heappop(self._running)
            fading = 0.5 ** ((ends - self.now) / self.scheduler.half_life)
            self.used = Counter({payer: fading * each for payer, each in self.used.items()})
            self.used.update(self.scheduler.bills(match, seconds))
            self.now = ends
            if hasattr(match, "ladder"):  # a challenge has none
                self.seconds_by_ladder[match.ladder] += seconds
                self.ladders[match.ladder].record(match.versions, match.deals)
                changed.add(match.ladder)
            if self.now >= fitted_at + self.fit_every:
                for seats in sorted(changed):
                    self.ladders[seats].refit()
                fitted_at, changed = self.now, set()
            yield match

    def pupils(self):
        """Their versions on the main ladder."""
        return [each for each in self.ladders[2].versions.values() if each.owner]

    def _start_matches(self):
        if count := self.scheduler.shortfall(len(self._running), len(self._waiting)):
            under_way = [*self._waiting, *(each[-1] for each in self._running)]
            self._waiting += self.scheduler.choose(count, under_way, self.used)
        while self._waiting and len(self._running) < WORKERS:
            match = self._waiting.popleft()
            seconds = self._seconds(match)
            heapq.heappush(self._running, (self.now + seconds, next(self._numbers), seconds, match))
        return bool(self._running)

    def _seconds(self, match):
        return played([self.paces[each] for each in match.versions], match.deals, self._chance)


def played(paces, deals, chance):
    """The seconds that a match really takes."""
    return match_seconds(paces, deals) * chance.normal(1, GAME_LENGTH_SPREAD / deals**0.5)


class Waits(NamedTuple):
    """In seconds, and then as things stand when all are ranked."""

    all_rated: float
    first_ranked: float
    all_ranked: float
    main_share: float  # of the workers' time
    wrong_pairs: float = 0
    gaps_held: float = 0  # by their 95% intervals


def waits(room):
    """Play until the whole class is ranked at two seats."""
    all_rated = first_ranked = None
    for _ in room.play():
        pupils = room.pupils()
        if all_rated is None and all(each.games for each in pupils):
            all_rated = room.now
        if first_ranked is None and not all(each.provisional for each in pupils):
            first_ranked = room.now
        if not any(each.provisional for each in pupils):
            wrong = wrong_share(room.elos[PUPILS.start :], [each.elo for each in pupils])
            share = room.seconds_by_ladder[2] / room.seconds_by_ladder.total()
            return Waits(all_rated, first_ranked, room.now, share, wrong, _gaps_held(room))
    raise AssertionError("The ladders stopped before all were ranked.")


def _gaps_held(room):
    result = room.ladders[2].refit()
    miss = {each.id: result.elos[each.id] - room.elos[each.id] for each in room.pupils()}
    pairs = combinations(miss, 2)
    return np.mean(
        [abs(miss[a] - miss[b]) <= Z_95 * result.difference_error(a, b) for a, b in pairs]
    )
