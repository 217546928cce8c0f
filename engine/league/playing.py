"""Playing a league's matches on a pool, and keeping their results."""

import hashlib
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import msgspec
import numpy as np

from arena_game import GAMES, Game
from engine.league.planner import Goal, PlannedMatch, Planner
from engine.league.standings import MatchSummary, SeatSummary, Standings
from engine.luck.adjusting import Evenness, evenness_of
from engine.luck.meter import LuckMeter
from engine.rating.elo import Estimate
from engine.rating.stretch import stretch_of
from engine.rating.tally import tally_match
from engine.referee import BotResult, Contender, Limits
from engine.referee.parallel import Batch, Pool
from engine.referee.workers import Workplace
from engine.results import Key, Store, terms_of
from engine.scheduling.costs import INSTANT, SLOW_SEAT, Pace

SLOW_START = 0.2  # seconds


class Terms(NamedTuple):
    game: Game
    seats: int
    limits: Limits
    seed: bytes
    keeps_luck: bool = False


@dataclass(frozen=True, eq=False)
class _Match:
    batch: Batch
    evenness: Evenness  # from the ratings before the match, or taking luck out would bring bias

    def run(self, place: Workplace) -> tuple[MatchSummary, str]:
        """Its summary, and the error of the game's evaluator if that failed."""
        match, controls, evaluator_error = self.batch.run(place)
        luck = None
        if controls is not None:
            meter = LuckMeter(GAMES[self.batch.game], len(match.bots))
            luck = meter.luck_from(controls, match.finishes, self.evenness)
        tally = tally_match(match.finishes, luck=luck.by_deal() if luck else None)
        seats = [_seat_summary(bot, match.games) for bot in match.bots]
        return MatchSummary(tally, seats), evaluator_error


def _seat_summary(bot: BotResult, games: int) -> SeatSummary:
    starting = sum(bot.starts)
    pace = Pace(starting / max(len(bot.starts), 1), (bot.seconds - starting) / games)
    # Quick bots all get one pace, so that the timing does not change which matches they play.
    is_quick = pace.start < SLOW_START and pace.game < SLOW_SEAT
    faults = Counter(fault.kind for fault in bot.faults)
    first_fault = bot.faults[0] if bot.faults else None
    return SeatSummary(INSTANT if is_quick else pace, faults, bot.forfeits, first_fault)


class League:
    """Results reach the standings only through the store.

    So each counts once, and those of another league that runs at the same time count too.
    """

    def __init__(
        self, terms: Terms, ids: Sequence[str], anchor: int | None, goal: Goal, store: Store
    ) -> None:
        """`ids` has the `bot_id` of each bot."""
        self.goal = goal
        self.new_games = 0
        self.evaluator_error = ""
        self._terms = terms
        self._ids = ids
        self._numbers = {each: number for number, each in enumerate(ids)}
        self._anchor = anchor
        self._store = store
        self._kept_as = _kept_as(terms)
        self.recount()

    def recount(self) -> None:
        """Count all that is kept, from the start. Ctrl-C may leave a match half counted."""
        game, seats = self._terms.game, self._terms.seats
        self.standings = Standings(len(self._ids), seats, self._anchor, stretch_of(game, seats))
        self._last_row = 0
        self._next_deal: dict[Key, int] = {}
        self._read_store()
        chance = np.random.default_rng([self.standings.games, *self._terms.seed])
        self.planner = Planner(self.latest_standings(), self.goal, game.deals, chance)

    def latest_standings(self) -> Standings:
        if self.standings.unfitted_matches:
            self.standings.refit()
        return self.standings

    def play(
        self, contenders: Sequence[Contender], pool: Pool, on_wait: Callable[[], None]
    ) -> None:
        """Play until the goal is reached. `on_wait` is called several times a second."""
        under_way: dict[_Match, tuple[PlannedMatch, Key]] = {}
        while True:
            while pool.has_room and (table := self.planner.next_table()):
                match, key = self._match(table, contenders)
                under_way[match] = table, key
                pool.submit(match)
            if not under_way:
                return
            while not (finished := pool.finished()):
                on_wait()
            for match, (summary, evaluator_error) in finished:
                table, key = under_way.pop(match)
                if self._store.add(key, match.batch.deals, msgspec.msgpack.encode(summary)):
                    self.new_games += summary.tally.games
                self.planner.ended(table)
                self.evaluator_error = self.evaluator_error or evaluator_error
            self._read_store()
            on_wait()

    def _match(self, table: PlannedMatch, contenders: Sequence[Contender]) -> tuple[_Match, Key]:
        """Each line-up has deals of its own, since the fit takes their luck to be independent."""
        terms = self._terms
        line_up = " ".join(sorted(self._ids[bot] for bot in table.bots))
        seed = hashlib.sha256(terms.seed + line_up.encode()).digest()
        # One order for each line-up, and no bot is first in all of them.
        bots = sorted(
            table.bots, key=lambda bot: hashlib.sha256(seed + self._ids[bot].encode()).digest()
        )
        key = Key(self._kept_as, tuple(self._ids[bot] for bot in bots), seed)
        first = self._next_deal.get(key, 0)
        self._next_deal[key] = first + table.deals
        batch = Batch(
            terms.game.slug,
            [contenders[bot] for bot in bots],
            range(first, first + table.deals),
            seed,
            terms.limits,
            measures_luck=not (terms.keeps_luck or self.evaluator_error),
        )
        ratings = [self.standings.fit.ratings[bot] for bot in bots]
        return _Match(batch, evenness_of([Estimate(each.elo, each.error) for each in ratings])), key

    def _read_store(self) -> None:
        for row in self._store.rows_on(self._kept_as, self._last_row):
            self._last_row = row.number
            table = [self._numbers.get(each) for each in row.key.bots]
            if len(set(table) - {None}) < 2:
                continue
            self._next_deal[row.key] = max(self._next_deal.get(row.key, 0), row.deals.stop)
            summary = msgspec.msgpack.decode(row.data, type=MatchSummary)
            if self._terms.keeps_luck:
                raw = msgspec.structs.replace(summary.tally, adjusted=None)
                summary = MatchSummary(raw, summary.seats)
            self.standings.add(table, summary)


def forget(terms: Terms, ids: Sequence[str], store: Store) -> None:
    """Delete the kept results that a league of these bots would count."""
    keys = {row.key for row in store.rows_on(_kept_as(terms))}
    store.forget(key for key in keys if len(set(ids).intersection(key.bots)) > 1)


def _kept_as(terms: Terms) -> str:
    """The evaluator is no part of it: any evaluator leaves the same expected score."""
    return terms_of(terms.game, terms.seats, terms.limits, "league")
