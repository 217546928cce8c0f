"""A match: the same deals played once in each leg, with the bots in other seats."""

import time
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import ExitStack
from dataclasses import dataclass, field
from statistics import fmean

from arena_game.contract import Game
from engine.programs import Program
from engine.records import GameRecord
from engine.referee.affinity import pinned
from engine.referee.bot import Bot, never_stop
from engine.referee.clock import Limits
from engine.referee.dealing import DealtGame, dealt_games
from engine.referee.faults import FaultReport
from engine.referee.log import Log
from engine.referee.notes import MoveNote
from engine.referee.scoring import finishes_of
from engine.referee.seating import by_contender
from engine.referee.table import play_game
from engine.sandbox import Launcher
from engine.scoring import Finish, game_scores, mean_points


@dataclass(frozen=True, slots=True)
class Contender:
    name: str
    program: Program


@dataclass(frozen=True, slots=True)
class BotResult:
    name: str
    score: float  # the mean game score, from 0 to 1
    points: float | None  # in an average game, if the game is scored by points
    log: str
    faults: list[FaultReport]
    forfeits: int  # games given up after too many faults; they are not among the faults
    seconds: float  # that it kept the table waiting: its CPU time and its sleep
    moves: list[MoveNote]  # only those that had a note or log text, or took a millisecond
    decisions: int = 0
    starts: Sequence[float] = ()  # of its seconds, each process's until its first reply
    raw_log: Log = field(default_factory=Log, compare=False, repr=False)  # to join parts with


@dataclass(frozen=True, slots=True)
class MatchResult:
    records: list[GameRecord]  # as played: leg by leg; none unless they were to be kept
    decisions: int
    seconds: float
    finishes: list[list[list[Finish]]]  # by deal, leg and contender
    bots: list[BotResult]  # by contender

    @property
    def games(self) -> int:
        return sum(map(len, self.finishes))


def play_match(
    game: Game,
    contenders: Sequence[Contender],
    *,
    deals: int,
    seed: bytes,
    limits: Limits,
    launcher: Launcher,
    on_game: Callable[[GameRecord], None] | None = None,
    keep_records: bool = True,
    check: Callable[[], None] = never_stop,
    stop_after: Callable[[GameRecord], object] = lambda _: False,
    core: int | None = None,
    first_deal: int = 0,
    legs: range | None = None,
    earlier_faults: Mapping[int, Sequence[FaultReport]] | None = None,
) -> MatchResult:
    """Play a match, or raise HostError or GameError. No process outlives the call.

    `check` is called at each move and every few milliseconds of a long one, and may raise to end
    the match. Without `keep_records`, only `on_game` sees them, and a long match needs little
    memory. The result covers the games up to and including the first for which `stop_after` is
    true. To play a part of a longer match, give its `first_deal` and `legs`, and by contender the
    `earlier_faults` that count towards forfeiting its first leg.
    """
    if len(contenders) not in game.table_sizes:
        raise ValueError(f"{game.title} is not for {len(contenders)} seats.")
    if deals < 1:
        raise ValueError("A match needs at least one deal.")

    began = time.perf_counter()
    earlier = [(earlier_faults or {}).get(index, ()) for index in range(len(contenders))]
    bots = [Bot(contender.program, limits, launcher, check) for contender in contenders]
    for bot, faults in zip(bots, earlier, strict=True):
        bot.faults += faults
    names = [contender.name for contender in contenders]
    bounds = game.points_at(len(contenders))
    records = []
    finishes: dict[int, list[list[Finish]]] = {}
    with pinned(core), ExitStack() as cleanup:
        for bot in bots:
            cleanup.callback(bot.kill)
        for dealt in _schedule(game, bots, seed, range(first_deal, first_deal + deals), legs):
            record = play_game(game, bots, names, dealt, seed=seed, limits=limits)
            finished = by_contender(finishes_of(record, bounds), record)
            finishes.setdefault(dealt.deal, []).append(finished)
            if keep_records:
                records.append(record)
            if on_game:
                on_game(record)
            if stop_after(record):
                break
    seconds = time.perf_counter() - began

    outcomes = scores_and_points(finishes.values())
    results = [
        BotResult(
            name,
            score,
            points,
            bot.log.text(),
            bot.faults[len(before) :],
            bot.forfeits,
            bot.seconds,
            bot.notes.moves,
            bot.decisions,
            bot.starts,
            bot.log,
        )
        for name, bot, (score, points), before in zip(names, bots, outcomes, earlier, strict=True)
    ]
    decisions = sum(bot.decisions for bot in bots)
    return MatchResult(records, decisions, seconds, list(finishes.values()), results)


def scores_and_points(deals: Iterable[list[list[Finish]]]) -> list[tuple[float, float | None]]:
    """Each contender's mean game score, and its points in an average game."""
    games = [leg for deal in deals for leg in deal]
    scores = map(fmean, zip(*map(game_scores, games), strict=True))
    return list(zip(scores, mean_points(games), strict=True))


def _schedule(
    game: Game, bots: Sequence[Bot], seed: bytes, deals: range, legs: range | None
) -> Iterator[DealtGame]:
    """Each game of each leg in turn. The bots' processes are ended as each leg is left."""
    for leg in legs or range(len(bots)):
        yield from dealt_games(game, len(bots), seed, deals, leg)
        for bot in bots:
            bot.end_leg()
