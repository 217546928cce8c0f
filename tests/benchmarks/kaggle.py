"""Sandboxed Cheeky Monkey decisions a second, against Kaggle's connectx in one process.

Both have random agents and one core, and they take turns. Kaggle's package is an optional peer.
"""

import sys
import time
from pathlib import Path
from statistics import median

from arena_game import GAMES
from engine.referee.affinity import pinned
from tests.benchmarks.decisions import referee
from tests.benchmarks.targets import at_least

TARGET = 35
ROUNDS = 5
DEALS = 500
EPISODES = 60
PEER = Path(sys.prefix) / "peers"  # off the path of everything else
ABSENT = f"""Not measured: kaggle-environments is absent. To get it:
    {sys.executable} -m pip install --target {PEER} --no-deps kaggle-environments
    {sys.executable} -m pip install --target {PEER} jsonschema requests"""


def our_speed():
    match = referee(GAMES["cheeky-monkey"], DEALS)
    return match.decisions / match.seconds


def peer_speed(connectx):
    began, decisions = time.perf_counter(), 0
    for _ in range(EPISODES):
        steps = connectx.run(["random", "random"])
        assert [agent.status for agent in steps[-1]] == ["DONE", "DONE"]
        decisions += len(steps) - 1  # the first is the empty board
    return decisions / (time.perf_counter() - began)


def main():
    sys.path.append(str(PEER))
    try:
        import kaggle_environments
    except ModuleNotFoundError:
        print(ABSENT)
        return 0
    connectx = kaggle_environments.make("connectx")
    with pinned(None):
        rounds = [(our_speed(), peer_speed(connectx)) for _ in range(ROUNDS)]
    ours, theirs = map(median, zip(*rounds, strict=True))
    ratios = [own / other for own, other in rounds]
    print(f"Cheeky Monkey, sandboxed: {ours:,.0f} decisions a second")
    print(f"connectx, kaggle-environments {kaggle_environments.__version__}: {theirs:,.0f}")
    label = f"Ratio, median of {ROUNDS} from {min(ratios):.1f} to {max(ratios):.1f}"
    return int(not at_least(label, median(ratios), TARGET))


if __name__ == "__main__":
    sys.exit(main())
