"""How near the estimates of time come to what then happens, in a simulated classroom.

An estimate knows a bot's pace only from its check, with an error, until the bot has played.
"""

import heapq
from collections import Counter, defaultdict
from functools import cache, partial
from itertools import islice, product
from random import Random

import numpy as np

from engine import formats
from engine.scheduling import estimates
from engine.scheduling.costs import match_seconds, seconds_left
from engine.scheduling.estimates import Challenger, Round
from engine.scheduling.forecast import RECENT_UPLOADS, Forecast
from engine.scheduling.needs import Board, Standing
from engine.scheduling.planner import Challenge, plan
from tests.benchmarks.ratings.classroom import (
    PACES,
    PUPILS,
    WORKERS,
    Classroom,
    Scheduler,
    played,
)
from tests.benchmarks.ratings.outcomes import AdjustedLadder
from tests.benchmarks.targets import at_least

CLASSES = 6
FACTOR, SHARE = 1.5, 0.9
CHECK_SPREAD = 0.15  # of a pace's logarithm: a check's games are few, and against house:random
LADDER_SPREAD = 0.05
MOMENTS = (0, 0.25, 0.5, 0.75)  # of each wait, at which its estimate is judged
LATE_UPLOADS, UPLOAD_GAP = 12, 900  # seconds, on average
CHALLENGE_GAP, CHALLENGE_DEALS = 600, 25
FIT_EVERY = 20  # seconds, since some waits are only a few minutes
FORMATS = [each for each in formats.Format if each != formats.Format.GAUNTLET]
FINALS = [(6, 4000), (12, 4000), (30, 500)]  # bots, and games for each
FIELDS = 5  # of each size in a class, as a final has only one wait to judge


class Waits:
    """Estimates as they were made, until what they are about has happened."""

    def __init__(self):
        self._open = defaultdict(list)
        self.ratios = defaultdict(list)  # of estimate to truth, by kind and case
        self.upload_times = []

    def note(self, kind, key, now, seconds):
        """`seconds` may be a function, so that only the estimates that are judged cost time."""
        self._open[kind, key].append((now, seconds))

    def end(self, kind, key, now):
        if made := self._open.pop((kind, key), None):
            began = made[0][0]
            for moment in MOMENTS:
                due = began + moment * (now - began)
                at, seconds = next(each for each in reversed(made) if each[0] <= due)
                seconds = seconds() if callable(seconds) else seconds
                is_overtaken = any(at < upload < now for upload in self.upload_times)
                self.ratios[kind, is_overtaken].append(seconds / (now - at))

    def forget_open(self):
        self._open.clear()
        self.upload_times.clear()

    def open_keys(self, kind):
        return [key for its_kind, key in self._open if its_kind == kind]


def checked(pace, chance, spread=CHECK_SPREAD):
    return pace._replace(game=pace.game * chance.lognormal(0, spread))


def board_of(ladder, paces, by_checks, upload_ages=()):
    standings = [
        Standing(
            *(each.id, each.owner, each.elo, each.error, each.games, each.provisional, 0),
            pace=(paces if each.games else by_checks)[each.id],
            previous_elo=each.previous_elo,
        )
        for each in ladder.versions.values()
    ]
    is_main, is_adjusted = ladder.seats == 2, ladder.source.has_luck(ladder.seats)
    return Board(
        ladder.seats, standings, ladder.seats, ladder.deals, is_main, is_adjusted, upload_ages
    )


class BusyScheduler(Scheduler):
    """The planner, with challenges."""

    def __init__(self, *arguments):
        super().__init__(*arguments)
        self.challenges, self.resting = [], set()

    def next_matches(self, fields, used, under_way):
        running = Counter(each.payer for each in under_way if isinstance(each, Challenge))
        challenging = dict.fromkeys(self.resting, 0) | running
        options = {"challenging": challenging, "workers": WORKERS}
        for match in plan(fields, used, self._rng, list(self.challenges), **options):
            if isinstance(match, Challenge):
                self.challenges.remove(match)
            yield match


class Term(Classroom):
    """A class uploads at once. Pupils challenge one another, and later upload new versions."""

    def __init__(self, source, seed):
        super().__init__(source, seed, BusyScheduler)
        self.fit_every = FIT_EVERY
        self.by_checks = [checked(pace, self._chance) for pace in self.paces]
        self._rest_ends = {}
        self._challengers = {}  # their true paces, by challenge
        self._challenge_at = self._chance.exponential(CHALLENGE_GAP)

    def watch(self, waits):
        uploads_left, upload_at = LATE_UPLOADS, None
        self._estimate(waits)
        for match in self.play():
            if isinstance(match, Challenge):
                waits.end("challenge", match.match, self.now)
                self._rest_ends[match.payer] = self.now + match.seconds
            for kind in ("rank", "four-seat rank"):
                for seats, version in waits.open_keys(kind):
                    if not self.ladders[seats].versions[version].provisional:
                        waits.end(kind, (seats, version), self.now)
            waiting = waits.open_keys("rank") + waits.open_keys("four-seat rank")
            if upload_at is None and not waiting:
                upload_at = self.now
            if upload_at is not None and self.now >= upload_at:
                if uploads_left:
                    self._upload(waiting)
                    uploads_left -= 1
                    waits.upload_times.append(self.now)
                    upload_at = self.now + self._chance.exponential(UPLOAD_GAP)
                elif not waiting:
                    return
            if self.now >= self._challenge_at:
                self._challenge()
            self.scheduler.resting = {key for key, end in self._rest_ends.items() if end > self.now}
            self._estimate(waits)

    def _seconds(self, match):
        if isinstance(match, Challenge):
            return played(self._challengers.pop(match.match), CHALLENGE_DEALS, self._chance)
        return super()._seconds(match)

    def _upload(self, waiting):
        busy = {
            version for *_, match in self._running for version in getattr(match, "versions", ())
        }
        settled = set(self.ladders[2].versions) - {version for _, version in waiting} - busy
        old = int(self._chance.choice(sorted(each for each in settled if each >= PUPILS.start)))
        pace, new = self.paces[old], len(self.elos)
        self.elos.append(self.elos[old] + self._chance.normal(20, 40))
        self.paces.append(pace)
        self.by_checks.append(checked(pace, self._chance))
        for ladder in self.ladders.values():
            last = ladder.versions.pop(old)
            known = {"start_seconds": pace.start, "game_seconds": pace.game}
            ladder.enter(new, last.owner, previous_elo=last.elo, **known)

    def _challenge(self):
        own, *rivals = self._chance.choice(PUPILS, 1 + self._chance.choice([1, 1, 1, 2, 4]))
        for rival in rivals:
            number = next(self._numbers)
            self._challengers[number] = [self.paces[own], self.paces[rival]]
            known = [self._known_pace(each) for each in (own, rival)]
            seconds = match_seconds(known, CHALLENGE_DEALS)
            self.scheduler.challenges.append(Challenge(number, int(own), seconds))
        self._challenge_at = self.now + self._chance.exponential(CHALLENGE_GAP)

    def _known_pace(self, version):
        """A ladder's measure of a pace rests on about a minute of play."""
        if version in self.ladders[2].versions and not self.ladders[2].versions[version].games:
            return self.by_checks[version]
        return checked(self.paces[version], self._chance, LADDER_SPREAD)

    def _estimate(self, waits):
        ages = [self.now - at for at in waits.upload_times if self.now - at < RECENT_UPLOADS]
        ladders, used = self.ladders.values(), dict(self.used)
        boards = [board_of(each, self.paces, self.by_checks, ages) for each in ladders]
        forecast = cache(partial(Forecast, boards, used, WORKERS))
        for board in boards:
            kind = "rank" if board.is_main else "four-seat rank"
            for each in board.standings:
                if each.owner and each.provisional:
                    key = board.ladder, each.id
                    waits.note(kind, key, self.now, lambda key=key: forecast().waits[key])

        running, waiting = defaultdict(list), defaultdict(list)
        for ends, _, seconds, match in self._running:
            if isinstance(match, Challenge):
                left = seconds_left(match.seconds, self.now - ends + seconds)
                running[match.payer].append((match.seconds, left))
                waits.note("challenge", match.match, self.now, left)
        for number, payer, seconds in self.scheduler.challenges:
            waiting[payer] = [*waiting[payer], seconds]
            rest = max(self._rest_ends.get(payer, 0) - self.now, 0)
            own = Challenger(waiting[payer], running[payer], used.get(payer, 0), rest)
            waits.note("challenge", number, self.now, partial(_challenge_seconds, own, forecast))


def _challenge_seconds(own, forecast):
    return estimates.challenge_seconds(own, forecast(), WORKERS, free_in=0)


def final(source, seed, bots, games, waits):
    """Rank a field as its ladder would, and then play its final."""
    chance = np.random.default_rng([seed, bots])
    elos, paces = [1500, *chance.normal(1600, 80, bots - 1)], [PACES[0], *PACES[-1:-bots:-1]]
    before, during = (
        AdjustedLadder(source, elos, [None, *range(1, bots)], seed=seed + 100 * each)
        for each in range(2)
    )
    before.run(500 * bots // 2)
    budget = bots * games // 2
    seconds = estimates.final_seconds(
        board_of(before, paces, paces), budget, WORKERS, has_begun=False
    )
    waits.note("final", 0, 0, seconds)
    scheduler, rng, now = Scheduler({2: during}, paces, Random(seed)), Random(seed), 0
    while matches := list(
        islice(plan([_final(scheduler, budget - during.games)], {}, rng), 2 * bots)
    ):
        for match in matches:
            during.record(match.versions, match.deals)
            now += played([paces[each] for each in match.versions], match.deals, chance) / WORKERS
        during.refit()
        board = board_of(during, paces, paces)
        left = estimates.final_seconds(board, budget - during.games, WORKERS, has_begun=True)
        waits.note("final", 0, now, left)
    waits.end("final", 0, now)


def _final(scheduler, games_left):
    return next(scheduler.fields(Counter()))._replace(final_games=games_left)


def tournament(seed, setup, entrants, waits):
    """Play the rounds of a set-up, between entrants who are paired by lot."""
    chance, deals = np.random.default_rng([seed, entrants]), 25
    paces = [PACES[each] for each in chance.permutation(PUPILS)[:entrants]]
    by_checks = [checked(pace, chance) for pace in paces]
    rounds = [each for each in formats.preview(setup, entrants).rounds if not each.optional]
    now = 0
    waits.note("tournament", 0, now, _time_left([], rounds, by_checks, deals))
    for number, each in enumerate(rounds):
        seats = iter(chance.permutation(entrants))
        sizes = [size for size, count in each.matches.items() for _ in range(count)]
        tables = [list(islice(seats, size)) for size in sizes]
        expected = [match_seconds([by_checks[seat] for seat in table], deals) for table in tables]
        waits.note(
            "tournament", 0, now, _time_left(expected, rounds[number + 1 :], by_checks, deals)
        )
        free_at = [now] * WORKERS
        for table in tables:
            seconds = played([paces[seat] for seat in table], deals, chance)
            heapq.heapreplace(free_at, free_at[0] + seconds)
        now = max(free_at)
    waits.end("tournament", 0, now)


def _time_left(this_round, later, paces, deals):
    rounds = [Round.of(this_round), *(Round.ahead(each, paces, deals) for each in later)]
    return estimates.tournament_seconds(rounds, WORKERS)


def measure(source, scale):
    waits = Waits()
    for seed in range(max(round(CLASSES * scale), 1)):
        Term(source, seed).watch(waits)
        waits.forget_open()
        for number, (bots, games) in product(range(FIELDS), FINALS):
            final(source, seed * FIELDS + number, bots, games, waits)
        for format in FORMATS:
            for entrants in (4, 11, 30):
                tournament(seed, formats.Setup(format), entrants, waits)
    return report(waits.ratios)


def _share_near(ratios):
    return np.mean(np.abs(np.log(ratios)) <= np.log(FACTOR))


def report(ratios):
    titles = "".join(f"{title:>7}" for title in ["count", "5%", "median", "95%", "near"])
    print(f"\n{'Estimates of time, as a multiple of the truth':60}{titles}")
    by_kind = defaultdict(list)
    for (kind, is_overtaken), own in sorted(ratios.items()):
        by_kind[kind] += own
        label = f"{kind}, if a later upload comes meanwhile" if is_overtaken else kind
        quantiles = "".join(f"{each:7.2f}" for each in np.quantile(own, [0.05, 0.5, 0.95]))
        print(f"  {label:58}{len(own):7}{quantiles}{_share_near(own):7.0%}")
    return [
        at_least(f"Share within a factor of {FACTOR}: {kind}", _share_near(own), SHARE)
        for kind, own in by_kind.items()
    ]
