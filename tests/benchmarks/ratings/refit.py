"""Time and memory of a refit, and the time to choose tables and forecast, on a large ladder.

    python -m tests.benchmarks.ratings.refit

Each new version meets 20 of the versions active in its day, mostly near its own strength, and
then replaces one of them. Exits 1 if retired versions cost more than 15 times the time, or 1 GB.
"""

import resource
import sys
import time
from itertools import islice
from random import Random
from statistics import median

import numpy as np
from scipy.special import expit

from engine.rating.fit import fit
from engine.rating.matchmaking import Candidate
from engine.rating.scale import ELO_PER_LOGIT
from engine.rating.tally import PairTally
from engine.scheduling.costs import Pace
from engine.scheduling.forecast import Forecast
from engine.scheduling.needs import Board, Standing
from engine.scheduling.planner import Field, plan

ACTIVE, RETIRED = 2_000, 20_000
RIVALS, GAMES_PER_PAIR = 20, 150


def history(retired, active=ACTIVE):
    """The rows of a ladder, and its active versions."""
    rng = np.random.default_rng(0)
    elos = rng.normal(1500, 150, active + retired)
    playing, pairs = np.arange(active), set()
    for version in range(1, active + retired):
        if version >= active:
            playing[rng.integers(1, active)] = version
        nearest = np.argsort(np.abs(elos[playing] - elos[version]))[: 3 * RIVALS]
        rivals = playing[[*rng.choice(nearest, RIVALS - 2), *rng.integers(active, size=2)]].tolist()
        rivals += [0] if rng.random() < 0.2 else []
        pairs |= {(min(version, r), max(version, r)) for r in rivals if r != version}
    first, second = np.array(sorted(pairs)).T
    chances = expit((elos[first] - elos[second]) / ELO_PER_LOGIT)
    games = np.full(len(first), GAMES_PER_PAIR)
    noise = np.round(3.2 * games * chances * (1 - chances)).astype(int)
    columns = first, second, games, 2 * rng.binomial(games, chances), games, noise
    return list(map(PairTally, *(column.tolist() for column in columns))), playing.tolist()


def timed(action, repeats):
    seconds = []
    for _ in range(repeats):
        started = time.process_time()
        action()
        seconds.append(time.process_time() - started)
    return median(seconds)


def refit_seconds(retired):
    rows, active = history(retired)
    seconds = timed(lambda: fit(rows, table_size=2, anchor=0, wanted=active), repeats=3)
    print(f"{ACTIVE:,} active, {retired:,} retired, {len(rows):,} rows: {seconds:.2f} s of CPU")
    return seconds


def matchmaking_seconds(seats):
    rng = Random(0)
    field = [Candidate(v, v, rng.gauss(1500, 150), 8, 16, 2000, False) for v in range(ACTIVE)]
    used = {owner: rng.random() for owner in range(ACTIVE)}
    ladder = Field(0, field, seats, 25, anchor=0)
    return timed(lambda: list(islice(plan([ladder], used, rng), 3)), repeats=50)


def forecast_seconds(waiting):
    rng = Random(0)
    standings = [
        Standing(v, v, rng.gauss(1500, 80), 20, rng.randrange(80, 120), True, 0, Pace(0.03, 0.75))
        for v in range(waiting)
    ]
    used = {owner: rng.uniform(60, 180) for owner in range(waiting)}
    return timed(lambda: Forecast([Board(0, standings, 2, 25)], used, workers=2), repeats=9)


def main():
    alone = refit_seconds(0)
    ratio = refit_seconds(RETIRED) / alone
    megabytes = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024
    print(f"Ratio {ratio:.1f}; peak memory of this process, rows included, {megabytes:.0f} MB")
    for seats in 2, 4:
        print(f"Three tables of {seats}: {1000 * matchmaking_seconds(seats):.1f} ms")
    for waiting in 30, ACTIVE:
        print(f"The waits of {waiting:,} versions: {1000 * forecast_seconds(waiting):.0f} ms")
    return ratio > 15 or megabytes > 1024


if __name__ == "__main__":
    sys.exit(main())
