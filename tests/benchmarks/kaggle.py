"""Sandboxed decisions a second, against Kaggle's connectx in one process.

All have random Python agents and one core, and they take turns. Kaggle's package is an optional
peer. "Two bots" is the bare loop of tests.benchmarks.decisions on Connect Four's messages, with no
rules, clock or sandbox. It shows what the bots and their pipes cost by themselves.
"""

import sys
import time
from functools import partial
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

from arena_game import GAMES
from arena_game.folders import using_folder
from engine.referee.affinity import pinned
from tests.benchmarks.decisions import floor, recorded_turns, referee
from tests.benchmarks.targets import at_least
from tests.support.examples import EXAMPLES
from tests.support.games import write_folder

ROUNDS = 5
EPISODES = 60
PEER = Path(sys.prefix) / "peers"  # off the path of everything else
ABSENT = f"""Not measured: kaggle-environments is absent. To get it:
    {sys.executable} -m pip install --target {PEER} --no-deps kaggle-environments
    {sys.executable} -m pip install --target {PEER} jsonschema requests"""


def matches(home):
    """By label: the game's folder, the deals of a match, and the target."""
    openspiel = write_folder(home / "spiel", {"game.toml": 'openspiel = "connect_four"'})
    return {
        "Cheeky Monkey": (GAMES["cheeky-monkey"].folder, 500, 35),
        "The guide's Connect Four": (EXAMPLES["connect-four"], 1000, 30),
        "OpenSpiel's Connect Four": (openspiel, 1000, 30),
    }


def our_speed(folder, deals):
    with using_folder(folder) as game:
        match = referee(game, deals)
    return match.decisions / match.seconds


def peer_speed(connectx):
    began, decisions = time.perf_counter(), 0
    for _ in range(EPISODES):
        steps = connectx.run(["random", "random"])
        assert [agent.status for agent in steps[-1]] == ["DONE", "DONE"]
        decisions += len(steps) - 1  # the first is the empty board
    return decisions / (time.perf_counter() - began)


def compare(label, speed, connectx):
    """Print both speeds, and return the median ratio."""
    with pinned(None):
        rounds = [(speed(), peer_speed(connectx)) for _ in range(ROUNDS)]
    ours, theirs = map(median, zip(*rounds, strict=True))
    ratios = [own / other for own, other in rounds]
    spread = f"{min(ratios):.1f} to {max(ratios):.1f} times"
    print(f"{label}: {ours:,.0f} decisions a second; connectx: {theirs:,.0f}; {spread}")
    return median(ratios)


def main():
    sys.path.append(str(PEER))
    try:
        import kaggle_environments
    except ModuleNotFoundError:
        print(ABSENT)
        return 0
    print(f"kaggle-environments {kaggle_environments.__version__}")
    connectx, met = kaggle_environments.make("connectx"), []
    with TemporaryDirectory() as home:
        for label, (folder, deals, target) in matches(Path(home)).items():
            ratio = compare(label, partial(our_speed, folder, deals), connectx)
            met.append(at_least(f"Ratio, median of {ROUNDS}", ratio, target))
    with using_folder(EXAMPLES["connect-four"]) as game:
        turns = recorded_turns(game, referee(game, 1000).records)
    compare("Two bots", partial(floor, turns, processes=2), connectx)
    return int(not all(met))


if __name__ == "__main__":
    sys.exit(main())
