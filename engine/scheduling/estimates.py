"""How long a rank, a challenge, a tournament or a final will take, in seconds.

`workers` is how many a space can count on, which need not be a whole number. Each estimate follows
the planner's rules, and assumes that nobody brings new work.
"""

import math
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from functools import cache
from itertools import accumulate
from statistics import NormalDist, fmean, median
from typing import NamedTuple

from engine.formats import RoundPreview
from engine.rating.ranking import errors_for_a_rank
from engine.rating.scale import (
    ELO_PER_LOGIT,
    LOOSE_ERROR,
    RANKED_GAMES,
    SETTLED_ERROR,
    SURE_LEAD,
    pair_weight,
)
from engine.scheduling.costs import Pace, deals_for, match_seconds
from engine.scheduling.shares import PLAYERS, Weight, challenges_at_once

FIT_SECONDS = 3  # from a result to the fit that follows it
# The rest are fitted to the benchmark's classes.
UNEVEN = 1.3  # times the games between equals, since rivals are neither equal nor known exactly
LUCK_LEFT = 0.36, 0.5  # of the variance once luck is taken out: at two seats, and at more
USUAL_SPREAD = 105.0  # of the Elos in a field that has not played yet
TELLING_GAMES = 150  # at which a version's own noise counts as much as the usual
TELLING_ERROR = 25.0  # at which its own Elo does. Beyond it, Elos say little of who is close.
LAST_STEP = 0.17  # of the games for a rank
COMPANY = 4  # others who wait, from which on its rivals are mostly such versions
EARLY_STOP = 1.15  # an order is taken as sure at the first fit that makes it look so


class Standing(NamedTuple):
    """An active version on a ladder."""

    id: int
    owner: int | None  # None for a house bot
    elo: float
    error: float
    games: int
    provisional: bool
    games_to_confirm: int
    pace: Pace

    @property
    def is_waiting(self) -> bool:
        return self.provisional or self.games_to_confirm > 0


class Board(NamedTuple):
    """A ladder. For ranks it needs all its waiting versions, but only a sample of the others."""

    ladder: int
    standings: Sequence[Standing]
    table_size: int
    deals: int
    is_main: bool = True
    is_adjusted: bool = False  # luck is taken out of its matches

    def game_seconds(self, paces: Sequence[Pace]) -> float:
        deals = deals_for(paces, self.deals)
        return match_seconds(paces, deals) / deals / self.table_size

    def noise(self) -> float:
        """A typical version's games times the square of its error."""
        told = [each for each in self.standings if each.owner and each.error < TELLING_ERROR]
        luck_left = LUCK_LEFT[self.table_size > 2] if self.is_adjusted else 1
        usual = UNEVEN * self.even_noise() * luck_left
        return median([usual, *(each.games * each.error**2 for each in told if each.games)])

    def even_noise(self) -> float:
        """The same for raw games between equals."""
        return (2 * ELO_PER_LOGIT) ** 2 / (self.table_size - 1) / pair_weight(self.table_size)


class Line:
    """Payers who take turns by the time that they have used, until each has had their work done."""

    def __init__(self, work: Mapping[int, float], used: Mapping[int, float]):
        starts = sorted(used.get(payer, 0) for payer in work)
        ends = sorted(used.get(payer, 0) + seconds for payer, seconds in work.items())
        self._steps = [(levels, [0, *accumulate(levels)]) for levels in (starts, ends)]
        self.total = sum(work.values())

    def seconds_until(self, level: float) -> float:
        """The work that is done before the turn of a payer who has used this much."""
        begun, ended = (
            (count := bisect_right(levels, level)) * level - sums[count]
            for levels, sums in self._steps
        )
        return begun - ended


class Ranking:
    """The work that a space's waiting versions need, and when each will have had it."""

    def __init__(self, boards: Iterable[Board], used: Mapping[int, float]):
        self._used = used
        self._work: dict[tuple[bool, int], dict[tuple[int, int], float]] = defaultdict(dict)
        for board in boards:
            for standing, seconds in _work_for_ranks(board):
                assert standing.owner is not None
                self._work[board.is_main, standing.owner][board.ladder, standing.id] = seconds
        self.main, self._other = (
            Line(
                {
                    owner: sum(own.values())
                    for (kind, owner), own in self._work.items()
                    if kind == main
                },
                used,
            )
            for main in (True, False)
        )

    def waits(self, workers: float) -> dict[tuple[int, int], float]:
        """By ladder and version. A player's versions take turns, so they end at about one time."""
        waits = {}
        for (is_main, owner), own in self._work.items():
            for key, seconds in own.items():
                level = self._used.get(owner, 0) + sum(min(each, seconds) for each in own.values())
                if is_main:
                    work = self.main.seconds_until(level)
                else:
                    work = self.main.total + self._other.seconds_until(level)
                waits[key] = work / workers + FIT_SECONDS
        return waits


def _work_for_ranks(board: Board) -> list[tuple[Standing, float]]:
    """The seconds for which each player's waiting version will pay."""
    if not any(each.is_waiting for each in board.standings):
        return []
    noise, rivals = board.noise(), board.table_size - 1
    errors = errors_for_a_rank([each.elo for each in board.standings])
    left = {
        each: _games_to_rank(each, error, board, noise)
        for each, error in zip(board.standings, errors, strict=True)
        if each.is_waiting and each.owner is not None
    }
    rival = Pace(*map(median, zip(*(each.pace for each in board.standings), strict=True)))
    all_left, work = sum(left.values()), []
    for standing, games in left.items():
        # It also plays, at no charge, in the turns of the others who wait, unless it is too slow.
        company = min((all_left - games) / games / COMPANY, 1)
        company *= min(rival.game / standing.pace.game, 1)
        seconds = board.game_seconds([standing.pace, *[rival] * rivals])
        work.append((standing, games * seconds / (1 + rivals * company)))
    return work


def _games_to_rank(standing: Standing, error: float, board: Board, usual_noise: float) -> float:
    """`error` is what it must reach, if its Elo and its rivals' stay as they are."""
    if not standing.provisional:
        return standing.games_to_confirm
    games = standing.games
    trust = games**2 / (games**2 + TELLING_GAMES**2)
    noise = usual_noise ** (1 - trust) * (games * standing.error**2) ** trust
    trust = 1 / (1 + (standing.error / TELLING_ERROR) ** 2)
    error = _usual_error_for_a_rank(len(board.standings)) ** (1 - trust) * error**trust
    most = RANKED_GAMES / (board.table_size - 1) / pair_weight(board.table_size)
    needed = min(noise / error**2, most)
    # An error falls by fits and starts, so the last step takes longer than it seems.
    return max(math.hypot(max(needed - games, 0), LAST_STEP * needed), standing.games_to_confirm)


@cache
def _usual_error_for_a_rank(field: int) -> float:
    count = min(field, 50)
    spread = NormalDist(sigma=USUAL_SPREAD)
    return median(errors_for_a_rank([spread.inv_cdf((n + 0.5) / count) for n in range(count)]))


def challenge_seconds(
    own: Sequence[float],
    *,
    used: float,
    line: Line,
    workers: float,
    free_in: float,
    must_rest: bool,
) -> float:
    """Until the last of a player's `own` challenges ends, given the seconds that each has left.

    `line` has the others who wait. The next worker is free in `free_in` seconds. The player
    `must_rest` between challenges if anything else wants the workers.
    """
    *earlier, last = own
    level = (used + sum(earlier) + PLAYERS.grace) * Weight.AWAITED / Weight.CHALLENGE
    shared = (line.seconds_until(level - PLAYERS.grace) + sum(earlier)) / workers
    if must_rest:
        in_a_row = 2 * sum(earlier)
    else:
        at_once = challenges_at_once(round(workers))
        in_a_row = fmean(own) * (len(earlier) // at_once)
    return free_in + max(shared if len(earlier) >= workers or line.total else 0, in_a_row) + last


class Round(NamedTuple):
    """What is left of a tournament's round, in seconds."""

    matches: int
    total: float
    longest: float

    @classmethod
    def of(cls, seconds: Sequence[float]) -> "Round":
        return cls(len(seconds), sum(seconds), max(seconds, default=0))

    @classmethod
    def ahead(cls, preview: RoundPreview, paces: Sequence[Pace], deals: int) -> "Round":
        """A round that is not paired yet, between some of the entrants with these paces."""
        sizes = [size for size, count in preview.matches.items() for _ in range(count)]
        if not sizes:
            return cls.of([])
        typical = _mean(paces)
        usual = cls.of([match_seconds([typical] * size, deals) for size in sizes])
        # The slowest of that many seats, were they drawn by lot.
        slowest = sorted(paces, key=lambda pace: -pace.game)[len(paces) // (sum(sizes) + 1)]
        longest = match_seconds([slowest, *[typical] * (max(sizes) - 1)], deals)
        return usual._replace(longest=max(usual.longest, longest))


def tournament_seconds(rounds: Iterable[Round], workers: float) -> float:
    """Each round waits for the last match of the one before, while some workers have no match."""
    seconds = 0.0
    for matches, total, longest in rounds:
        if matches:
            tail = total / matches * max(1 - 1 / workers, 0) / 2
            seconds += max(total / workers + tail * (matches > workers), longest)
    return seconds


def final_seconds(board: Board, games_left: int, workers: float, *, has_begun: bool) -> float:
    """Until a final has used its games, or the order of its whole `board` is sure.

    If it has not begun, the standings are those that it will replace.
    """
    finalists, seats = board.standings, board.table_size
    if len(finalists) < 2:
        return FIT_SECONDS
    noise = min(board.noise(), board.even_noise())
    games = []
    for standing, error in _errors_to_settle(finalists):
        games.append(max(noise / error**2 - standing.games * has_begun, 1))
    typical = _mean([each.pace for each in finalists])
    played = min(games_left, sum(games) / seats)
    return played * board.game_seconds([typical] * seats) / workers + FIT_SECONDS


def _mean(paces: Sequence[Pace]) -> Pace:
    return Pace(fmean(pace.start for pace in paces), fmean(pace.game for pace in paces))


def _errors_to_settle(finalists: Sequence[Standing]) -> Iterable[tuple[Standing, float]]:
    """The error at which each needs no more games, as its order with both neighbours is sure."""
    in_order = sorted(finalists, key=lambda each: each.elo)
    elos = [-math.inf, *(each.elo for each in in_order), math.inf]
    for below, standing, above in zip(elos, in_order, elos[2:], strict=False):
        gap = min(standing.elo - below, above - standing.elo)
        error = EARLY_STOP * gap / SURE_LEAD / math.sqrt(2) if standing.error < TELLING_ERROR else 0
        yield standing, min(max(error, SETTLED_ERROR), LOOSE_ERROR)
