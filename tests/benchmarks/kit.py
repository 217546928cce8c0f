"""What the Python kit costs a bot: at its start, and in a search.

Run as `python -m tests.benchmarks.kit`.
"""

import subprocess
import sys
import tempfile
import time
from itertools import islice
from pathlib import Path
from statistics import median
from timeit import timeit

from arena_game import GAMES
from engine.sandbox.kit_archive import kit_archive
from tests.engine.games.playing import play, random_game, random_steps, seed

STARTS = {
    "json and random": "json, random",
    "the kit": "arena_kit",
    "the kit and one game": "arena_kit.hungry_monkey",
}


def start_ms(modules, kit):
    """The CPU time that a new Python has used once it has imported these."""
    code = f"import sys, time, {modules}; print(time.process_time(), file=sys.__stdout__)"
    command = [sys.executable, "-S", "-c", code]
    runs = (subprocess.check_output(command, cwd="/", env={"PYTHONPATH": kit}) for _ in range(15))
    return median(map(float, runs)) * 1000


def microseconds(call, number=300):
    return timeit(call, timer=time.process_time, number=number) / number * 1e6


def search_costs(game):
    *_, state = islice(random_steps(game.deal(2, seed(0)), 0), 40)
    seen = state.view(state.seat), state.events(state.seat)
    actions = random_game(game, 2, 0).actions
    return {
        "apply": microseconds(lambda: play(game.deal(2, seed(0)), *actions), 30) / len(actions),
        "copy": microseconds(state.copy),
        "first sample": microseconds(lambda: game.sampler(*seen)()),
        "next sample": microseconds(game.sampler(*seen)),
    }


def main():
    with tempfile.TemporaryDirectory() as folder:
        kit = Path(folder, "kit.zip")
        kit.write_bytes(kit_archive())
        starts = {name: start_ms(modules, str(kit)) for name, modules in STARTS.items()}
    for name, ms in starts.items():
        print(f"Start with {name}: {ms:.0f} ms, {ms / starts['json and random']:.2f}×")
    for slug, game in GAMES.items():
        print(slug, *(f"{name} {cost:.0f} µs;" for name, cost in search_costs(game).items()))


if __name__ == "__main__":
    main()
