"""Tries an OpenSpiel game before the arena loads it, to learn which table sizes work.

The trial runs in a process of its own, since wrong parameters can crash or hang OpenSpiel's C++.
"""

import json
import random
import subprocess
import sys
from itertools import combinations
from pathlib import Path

from ..chance_sources import ChanceSource, Weights
from . import UnsuitableGameError
from .special_cases import COOPERATIVE, PARTNERS

SECONDS = 60
GAMES = 20
ENOUGH_WORK = 1000  # in actions and outcomes listed
MOST_WORK = 10_000  # for one game
VIEWS_EVERY = 16  # actions


class RandomChoices:
    """Makes the moves and the chance of a trial, the same each time, and counts the work."""

    def __init__(self) -> None:
        self.work = 0
        self._random = random.Random(0)

    def choose(self, weights: Weights) -> str:
        self.work += len(weights)
        return self._random.choices(list(weights), list(weights.values()))[0]

    def draw(self, label: str, weights: Weights) -> tuple[str, ChanceSource]:
        return self.choose(weights), self


def sizes_that_work(string: str) -> list[int]:
    """The table sizes that pass the trial. Raises UnsuitableGameError if there are none."""
    start = f"import sys; sys.path.append(sys.argv[1]); from {__name__} import main; main()"
    command = [sys.executable, "-P", "-c", start, str(Path(__file__).parents[2]), string]
    try:
        ended = subprocess.run(
            command, stdin=subprocess.DEVNULL, capture_output=True, timeout=SECONDS
        )
    except subprocess.TimeoutExpired:
        raise UnsuitableGameError(f"takes OpenSpiel over {SECONDS} seconds to try") from None
    if ended.returncode:
        last_words = ended.stderr.decode(errors="replace").strip().rpartition("\n")[2]
        raise UnsuitableGameError(f"crashes OpenSpiel: {last_words or ended.returncode}")
    answer: list[int] | str = json.loads(ended.stdout.splitlines()[-1])
    if isinstance(answer, str):
        raise UnsuitableGameError(answer)
    return answer


def main() -> None:
    try:
        answer: object = try_sizes(sys.argv[-1])
    except UnsuitableGameError as error:
        answer = str(error)
    print(f"\n{json.dumps(answer)}")


def try_sizes(string: str) -> list[int]:
    """The trial itself, in this process."""
    from .variant import table_sizes

    working: list[int] = []
    errors: list[Exception] = []
    try:
        for size in table_sizes(string):
            try:
                _try_size(string, size)
                working.append(size)
            except Exception as error:
                errors.append(error)
    except Exception as error:
        errors.append(error)
    if working:
        return working
    if isinstance(errors[0], UnsuitableGameError):
        raise errors[0]
    words = " ".join(str(errors[0].__cause__ or errors[0]).split())
    raise UnsuitableGameError(f"fails in OpenSpiel: {words:.400}")


def _try_size(string: str, players: int) -> None:
    """Play random games: a few, or up to GAMES while some seats may be partners."""
    from .game import SpielGame

    game, choices = SpielGame(string, [players]), RandomChoices()
    results: set[tuple[float, ...]] = set()
    alike = set(combinations(range(players), 2))  # the seats that have shared every result
    for _ in range(GAMES):
        state, limit = game.with_chance(players, choices), choices.work + MOST_WORK
        if state.over:
            raise UnsuitableGameError("can end before any seat has moved")
        while not state.over and choices.work < limit:
            if len(state.actions) % VIEWS_EVERY == 0:
                state.view(state.seat)
            state.apply(choices.choose(dict.fromkeys(state.legal_actions(), 1)))
        state.view(state.seat)
        if not state.over:
            return
        scores = state.scores() or ()
        results.add(tuple(scores))
        alike = {(one, other) for one, other in alike if scores[one] == scores[other]}
        if choices.work >= ENOUGH_WORK and not (alike and any(map(any, results))):
            return
    if alike and len(results) > 1:
        raise UnsuitableGameError(PARTNERS if players > 2 else COOPERATIVE)
