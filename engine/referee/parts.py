"""One match on several cores: each leg is cut into parts, which fresh processes of the bots play.

Where the cuts fall depends on the match alone, so its result is the same on any number of cores.
"""

import math
import time
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import chain
from typing import TYPE_CHECKING, NamedTuple

import msgspec

from arena_game import GAMES, Game
from engine.luck.meter import DEALS_TOGETHER, LuckMeter
from engine.records import GameRecord
from engine.referee.bot import FAULTS_PER_LEG
from engine.referee.faults import FaultReport
from engine.referee.log import Log
from engine.referee.match import BotResult, MatchResult, scores_and_points
from engine.referee.parallel import Batch, Played, Pool
from engine.referee.workers import Workplace

if TYPE_CHECKING:
    from engine.luck.features import Floats

# More parts would fill more cores, but each starts the bots again. A longer one takes more memory.
PARTS_IN_A_LEG = 32
FEWEST_PART_DEALS, MOST_PART_DEALS = 100, 1_000


def default_part_deals(game: Game, deals: int) -> int:
    """The most deals that one process of a bot plays in a match of this length."""
    blocks = math.ceil(deals / PARTS_IN_A_LEG / DEALS_TOGETHER)
    even = min(blocks * DEALS_TOGETHER, MOST_PART_DEALS)
    return max(even, FEWEST_PART_DEALS, game.deals)


class MatchInterrupted(KeyboardInterrupt):
    """Ctrl-C stopped a match. `so_far` has the first deals, as far as every leg had played them."""

    def __init__(self, so_far: MatchResult) -> None:
        self.so_far = so_far


class Measured(NamedTuple):
    controls: "Floats | None"
    error: str
    seconds: float


@dataclass(frozen=True, eq=False)
class Measuring:
    """The job of measuring the luck in every leg of some deals."""

    records: Sequence[GameRecord]

    def run(self, place: Workplace) -> Measured:
        meter = LuckMeter(GAMES[self.records[0].game], self.records[0].players)
        for record in self.records:
            place.check()
            meter.add(record)
        return Measured(meter.controls(), str(meter.error or ""), meter.seconds)


def play_in_parts(
    pool: Pool, whole: Batch, part_deals: int, keep: Callable[[GameRecord], None]
) -> Played:
    """Play a match. If it `keeps_records`, `keep` gets each leg's in order, but legs take turns.

    Its `seconds` are the time that passed, less the share that went on measuring luck. Ctrl-C
    raises MatchInterrupted once the first part of every leg has ended.
    """
    began = time.perf_counter()
    legs: list[list[MatchResult]] = [[] for _ in whole.contenders]
    try:
        blocks = _in_blocks(_play(pool, whole, part_deals, legs))
        measured = _keep_and_measure(pool, whole, blocks, keep)
    except KeyboardInterrupt:
        if not (ended := min(map(len, legs))):
            raise
        so_far = _joined([parts[:ended] for parts in legs], time.perf_counter() - began)
        raise MatchInterrupted(so_far) from None

    playing = sum(part.seconds for part in chain(*legs))
    share = playing / (playing + sum(each.seconds for each in measured))
    match = _joined(legs, share * (time.perf_counter() - began))
    controls = [each.controls for each in measured if each.controls is not None]
    if not measured or len(controls) < len(measured):
        return Played(match, None, next((each.error for each in measured if each.error), ""))
    import numpy as np

    return Played(match, np.concatenate(controls))


def _keep_and_measure(
    pool: Pool, whole: Batch, blocks: Iterable[list[GameRecord]], keep: Callable[[GameRecord], None]
) -> list[Measured]:
    measuring: deque[Measuring] = deque()
    measured = []
    for records in blocks:
        for record in records if whole.keeps_records else ():
            keep(record)
        if whole.measures_luck:
            measuring.append(Measuring(records))
            pool.submit(measuring[-1])
        while measuring and pool.is_done(measuring[0]):  # so that its records are freed
            measured.append(pool.result_of(measuring.popleft()))
    return [*measured, *map(pool.result_of, measuring)]


def _play(
    pool: Pool, whole: Batch, part_deals: int, legs: list[list[MatchResult]]
) -> Iterator[list[GameRecord]]:
    """Add each part's result to its leg. Yields the records of all legs, cut by cut."""
    cuts = [whole.deals[at : at + part_deals] for at in range(0, len(whole.deals), part_deals)]
    template = replace(
        whole,
        limits=replace(whole.limits, parts=len(cuts) * len(legs)),
        measures_luck=False,
        keeps_records=whole.measures_luck or whole.keeps_records,
    )
    faults: list[list[list[FaultReport]]] = [[[] for _ in legs] for _ in legs]  # by leg and bot

    def part(deals: range, leg: int) -> Batch:
        so_far = dict(enumerate(map(tuple, faults[leg])))
        return replace(template, deals=deals, legs=range(leg, leg + 1), earlier_faults=so_far)

    results = pool.in_order(part(deals, leg) for deals in cuts for leg in range(len(legs)))
    for deals in cuts:
        records: list[GameRecord] = []
        for leg, parts in enumerate(legs):
            tried, (match, *_) = next(results)
            if _missed_a_forfeit(tried, match, due := part(deals, leg)):
                pool.submit(due)
                match = pool.result_of(due).match
            for own, bot in zip(faults[leg], match.bots, strict=True):
                own += bot.faults
            parts.append(replace(match, records=[]))
            records += match.records
        yield [msgspec.structs.replace(each, first_deal=deals.start or None) for each in records]


def _in_blocks(cuts: Iterable[list[GameRecord]]) -> Iterator[list[GameRecord]]:
    """Regroup records so that each group is whole blocks of deals, as a LuckMeter needs them."""
    waiting: list[GameRecord] = []
    for records in cuts:
        waiting += records
        played = (records[-1].deal or 0) + 1 if records else 0
        end = played - played % DEALS_TOGETHER
        if blocks := [record for record in waiting if (record.deal or 0) < end]:
            yield blocks
            waiting = [record for record in waiting if (record.deal or 0) >= end]
    if waiting:
        yield waiting


def _missed_a_forfeit(tried: Batch, match: MatchResult, due: Batch) -> bool:
    """Whether the part began before it was known that a bot would run out of faults in it."""
    return any(
        len(earlier) > len(tried.earlier_faults[index])
        and len(earlier) + len(match.bots[index].faults) >= FAULTS_PER_LEG
        for index, earlier in due.earlier_faults.items()
    )


def _joined(legs: Sequence[Sequence[MatchResult]], seconds: float) -> MatchResult:
    by_leg = [[deal[0] for part in leg for deal in part.finishes] for leg in legs]
    finishes = list(map(list, zip(*by_leg, strict=True)))
    by_bot = zip(*(part.bots for part in chain(*legs)), strict=True)
    bots = [
        _joined_bot(parts, *outcome)
        for parts, outcome in zip(by_bot, scores_and_points(finishes), strict=True)
    ]
    return MatchResult([], sum(bot.decisions for bot in bots), seconds, finishes, bots)


def _joined_bot(parts: Sequence[BotResult], score: float, points: float | None) -> BotResult:
    log = Log()
    for part in parts:
        log.extend(part.raw_log)
    return BotResult(
        name=parts[0].name,
        score=score,
        points=points,
        log=log.text(),
        faults=[fault for part in parts for fault in part.faults],
        forfeits=sum(part.forfeits for part in parts),
        seconds=sum(part.seconds for part in parts),
        moves=[move for part in parts for move in part.moves],
        decisions=sum(part.decisions for part in parts),
        starts=[start for part in parts for start in part.starts],
        raw_log=log,
    )
