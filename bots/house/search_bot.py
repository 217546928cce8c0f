"""house:search plays any game whose states can be sampled, by trying actions in random playouts.

It fixes the rating scale, so its play must never change. For the same reason it counts its work
in steps, and not in time. The clock only stops it when those steps would not fit.
"""

import gc
import json
import random
import signal
import sys
import time
import traceback
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any

from arena_game import GAMES, Game, RulesError, State

MOVE_STEPS = 200  # a step is one action in a playout
RESERVE_STEPS = 5000  # for each game; a move may take an eighth of what is left
COPY_STEPS = 4
ACTIONS_PER_STEP = 256  # listing this many legal actions counts as one more step
MOST_CANDIDATES = 40

CUT_SHORT = "The clock cut this search short."
GAME_FAILED = "The game's own code failed in this search."


class OutOfTime(BaseException):
    """Not an Exception, so that a game's own code does not catch it."""


@dataclass
class Candidate:
    action: str
    total: float = 0
    playouts: int = 0
    steps: int = 0

    def merit(self) -> tuple[float, float]:
        """Its mean result. Among equals, quick wins and slow losses are best."""
        mean = self.total / max(self.playouts, 1)
        return mean, -mean * self.steps / max(self.playouts, 1)


class Search:
    """One seat's play in one game."""

    def __init__(self, game: Game, seat: int) -> None:
        self.game = game
        self.seat = seat
        self.events: list[Any] = []
        self.reserve = RESERVE_STEPS
        self.steps = 0  # of this move
        self.saw_end = True  # whether a playout of the last search reached the end of the game
        self.deadline = 0.0

    def reply(self, view: Any, legal: Sequence[str], deadline: float) -> dict[str, str]:
        """`deadline` is on the clock of `time.process_time`."""
        allowance = MOVE_STEPS + (self.reserve // 8 if self.saw_end else 0)
        self.steps, self.saw_end, self.deadline = 0, False, deadline
        count = min(MOST_CANDIDATES, allowance // (COPY_STEPS + _steps_for(legal)), len(legal))
        untried = list(legal)
        candidates = [Candidate(untried.pop(_below(len(untried)))) for _ in range(max(count, 1))]
        note = {}
        try:
            with _alarm(deadline):
                self._compare(candidates, view, allowance)
        except OutOfTime:
            note = {"note": CUT_SHORT}
        except Exception as error:
            if not isinstance(error, RulesError):  # a sampler may find no state that agrees
                traceback.print_exc()
                note = {"note": GAME_FAILED}
        self.reserve = max(0, self.reserve - max(0, self.steps - MOVE_STEPS))
        return {"action": max(candidates, key=Candidate.merit).action, **note}

    def _compare(self, candidates: list[Candidate], view: Any, allowance: int) -> None:
        """Try all in the same samples. Drop the worse half when half the steps left are spent."""
        self._spend(0)
        sample = self.game.sampler(view, self.events)
        length = allowance // len(candidates)
        halve_at, each_takes = allowance // 2, 0
        while self.steps + each_takes * len(candidates) <= allowance:
            began = self.steps
            self._spend(COPY_STEPS + min(len(self.events), MOVE_STEPS // 4))
            state = sample()
            for candidate in candidates:
                self._play_out(candidate, state.copy(), length)
            each_takes = (self.steps - began) // len(candidates)
            if self.steps >= halve_at and len(candidates) > 2:
                candidates.sort(key=Candidate.merit, reverse=True)
                del candidates[(len(candidates) + 1) // 2 :]
                halve_at = (self.steps + allowance) // 2

    def _play_out(self, candidate: Candidate, state: State, length: int) -> None:
        """A playout that has not ended after `length` steps counts as a draw."""
        began = self.steps
        self._spend(COPY_STEPS + 1)
        state.apply(candidate.action)
        while not state.over and self.steps - began < length:
            legal = state.legal_actions()
            self._spend(_steps_for(legal))
            state.apply(legal[_below(len(legal))])
        if state.over:
            self.saw_end = True
            candidate.total += self._result(state)
        candidate.playouts += 1
        candidate.steps += self.steps - began

    def _result(self, state: State) -> float:
        """The seat's lead over its rivals, in points or in places. A draw is 0."""
        if self.game.points and (points := state.scores()):
            lead = 0.0
            for other in points:  # `sum` rounds differently from Python 3.12 on
                lead += points[self.seat] - other
            return lead
        ranks = state.ranks()
        return sum((other > ranks[self.seat]) - (other < ranks[self.seat]) for other in ranks)

    def _spend(self, steps: int) -> None:
        self.steps += steps
        if time.process_time() >= self.deadline:
            raise OutOfTime


def _steps_for(legal: Sequence[str]) -> int:
    return 1 + len(legal) // ACTIONS_PER_STEP


def _below(count: int) -> int:
    """Python promises to keep only `random.random` the same in all its versions."""
    return int(random.random() * count)


@contextmanager
def _alarm(deadline: float) -> Iterator[None]:
    """Raise OutOfTime at the deadline, even within one slow call to the game. Not on Windows."""
    if sys.platform == "win32":
        yield
        return

    def ring_or_wait(*_: object) -> None:
        if (left := deadline - time.process_time()) <= 0:
            raise OutOfTime
        signal.setitimer(signal.ITIMER_REAL, max(left, 0.0001))

    signal.signal(signal.SIGALRM, ring_or_wait)
    try:
        ring_or_wait()
        yield
    finally:
        signal.signal(signal.SIGALRM, lambda *_: None)
        signal.setitimer(signal.ITIMER_REAL, 0)


def main() -> None:
    replies, sys.stdout = sys.stdout, sys.stderr  # the rules may print
    move_began = None
    for line in sys.stdin.buffer:
        message = json.loads(line)
        if message["type"] == "start":
            search, move_ms = Search(GAMES[message["game"]], message["seat"]), message["move_ms"]
            random.seed(message["bot_seed"])
        elif message["type"] == "turn":
            if move_began is None:  # the time to start up is not charged
                gc.freeze()
                move_began = time.process_time()
            search.events += message["events"]
            safe_ms = 0.75 * move_ms + 0.5 * (message["time_ms"] - move_ms) - 2
            reply = search.reply(message["view"], message["legal"], move_began + safe_ms / 1000)
            move_began = time.process_time()
            print(json.dumps(reply), file=replies, flush=True)


if __name__ == "__main__":
    main()
