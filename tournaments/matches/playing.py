"""Playing a stored match on a worker."""

import logging
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from itertools import chain
from typing import Any

import msgspec
from celery.signals import worker_init
from celery.utils.log import current_process_index  # type: ignore[attr-defined]

from engine.luck.adjusting import Evenness
from engine.luck.meter import LuckMeter
from engine.rating.stretch import stretch_of
from engine.rating.tally import MatchTally, tally_match
from engine.records import GameRecord
from engine.referee import Contender, MatchResult, play_match
from engine.referee.affinity import cpus_for_matches, physical_cores
from engine.scheduling.costs import SLOW_SEAT
from engine.scoring import Finishes, mean_points
from tournaments.celery import app
from tournaments.games.known import rules_of
from tournaments.jobs import memory, shares
from tournaments.jobs.leases import Lease
from tournaments.jobs.sandbox import sandbox
from tournaments.matches.models import Match, Records, Seat, SeatLog
from tournaments.matches.packing import Packer
from tournaments.submissions.building import playable

logger = logging.getLogger(__name__)


def play(
    lease: Lease[Match],
    count_result: Callable[[Match], None],
    more_deals: Callable[[Finishes], int] = lambda _: 0,
    *,
    evenness_in: Callable[[Match], Evenness | None] = lambda _: None,
    always_adjust: bool = False,
) -> None:
    """Play the match, and go on for as long as `more_deals` asks for some.

    `count_result` runs in the transaction that stores the match, so exactly once. Luck is taken
    out if the bots are slow, or with `always_adjust`.
    """
    match = lease.job
    game = rules_of(match.game, match.game_edition)
    seats = list(match.seats.select_related("version__bot__owner", "version__source"))
    match.owned_seats = seats  # so that the transaction need not read them again
    memory.list_bots([seat.version.source_id for seat in seats])
    packer = Packer()
    # Both are settled before the first game. To go by how the games went would bring a bias.
    meter = LuckMeter(game, len(seats)) if always_adjust or _is_slow(match) else None
    evenness = evenness_in(match) if meter and meter.name else None

    def keep(record: GameRecord) -> None:
        packer.add(record)
        if meter:
            meter.add(record)

    play_deals = partial(
        play_match,
        game,
        [Contender(str(seat.version.bot), playable(seat.version)) for seat in seats],
        seed=bytes.fromhex(match.seed),
        limits=match.limits,
        launcher=sandbox(),
        on_game=keep,
        keep_records=False,
        check=lease.check,
        core=_own_core(),
    )
    with shares.charging(match.payer):
        result = play_deals(deals=match.deals)
        while deals := more_deals(result.finishes):
            result = _joined(result, play_deals(deals=deals, first_deal=len(result.finishes)))
        luck = None
        if meter:  # its time is charged, but is no part of a bot's pace
            result = replace(result, seconds=result.seconds - meter.seconds)
            luck = meter.luck(result.finishes, evenness)
    if meter and meter.error:
        logger.error("%s keeps its luck, as the evaluator failed. %s", match, meter.error)
    packed = packer.finish().encode()
    records = Records(match=match, packed=packed, luck=luck.encode() if luck else b"")
    stretch = stretch_of(game, len(seats))
    tally = tally_match(result.finishes, stretch, luck.by_deal() if luck else None)
    with lease.finishing():
        records.save(force_insert=True)
        store_result(match, seats, result, tally)
        count_result(match)


def _is_slow(match: Match) -> bool:
    return (match.expected_seconds or 0) >= SLOW_SEAT * len(match.owned_seats) * match.games


def _joined(first: MatchResult, second: MatchResult) -> MatchResult:
    finishes = first.finishes + second.finishes
    bots = [
        replace(
            one,
            score=score,
            points=points,
            log=one.log + other.log,
            moves=one.moves + other.moves,
            faults=one.faults + other.faults,
            forfeits=one.forfeits + other.forfeits,
            seconds=one.seconds + other.seconds,
        )
        for one, other, score, points in zip(
            first.bots,
            second.bots,
            tally_match(finishes).scores(),
            mean_points(chain(*finishes)),
            strict=True,
        )
    ]
    decisions, seconds = first.decisions + second.decisions, first.seconds + second.seconds
    return MatchResult([], decisions, seconds, finishes, bots)


def store_result(
    match: Match, seats: Sequence[Seat], result: MatchResult, tally: MatchTally
) -> None:
    """Save a result in the match, its seats and their logs. Call it inside `Lease.finishing`."""
    match.tally = msgspec.to_builtins(tally)
    match.deals, match.decisions = len(result.finishes), result.decisions
    match.seconds = result.seconds
    match.save(update_fields=["tally", "deals", "decisions", "seconds"])
    logs = []
    for seat, bot in zip(seats, result.bots, strict=True):
        seat.score, seat.forfeits, seat.seconds = bot.score, bot.forfeits, bot.seconds
        seat.faults = dict(Counter(fault.kind.value for fault in bot.faults))
        seat.logged = bool(bot.log or bot.faults or bot.moves)
        seat.save(update_fields=["score", "forfeits", "seconds", "faults", "logged"])
        if seat.logged:
            log = SeatLog(seat=seat, text=bot.log, faults=msgspec.to_builtins(bot.faults))
            log.write_moves(bot.moves)
            logs.append(log)
    SeatLog.objects.bulk_create(logs)


@worker_init.connect
def _note_pool_size(sender: Any, **_: object) -> None:
    """Note the size of the worker's pool, before it forks. Only the worker knows it."""
    app.conf.worker_concurrency = sender.concurrency


def _own_core() -> int | None:
    """A physical core for each process of the worker's pool, so that two matches do not share one.

    A pool with fewer processes than cores may be one of several on its host, whose indexes all
    start at 0. There the kernel chooses.
    """
    index: int | None = current_process_index(base=0)
    if index is None or (app.conf.worker_concurrency or 0) < len(physical_cores()):
        return None
    cpus = cpus_for_matches()
    return cpus[index % len(cpus)]
