"""The speed of the training environments, beside PettingZoo's own connect_four_v3.

Run as `python -m tests.benchmarks.training`. Each step observes, and makes a random legal action.
"""

import random
import sys
import time
from functools import partial

import numpy as np
from pettingzoo.classic.connect_four import connect_four

from arena_game import GAMES
from arena_kit import rl
from tests.benchmarks.targets import at_least

STEPS = 2000
ROUNDS = 3
TARGET = 2
SAMPLED = ", with sample(mask)"  # Gymnasium's own way to pick, which is slow


def pick(mask):
    """As PettingZoo's own benchmark does."""
    return random.choice(np.flatnonzero(mask).tolist())


def step_all_seats(env, is_sampled=False):
    steps = 0
    while steps < STEPS:
        env.reset(seed=random.getrandbits(32))
        for agent in env.agent_iter():
            observation, _, terminated, truncated, _ = env.last()
            choose = env.action_space(agent).sample if is_sampled else pick
            env.step(None if terminated or truncated else choose(observation["action_mask"]))
            steps += 1
    return steps


def step_one_seat(env):
    _, info = env.reset(seed=random.getrandbits(32))
    for _ in range(STEPS // 2):
        _, _, is_over, _, info = env.step(pick(info["action_mask"]))
        if is_over:
            _, info = env.reset()
    return STEPS // 2


def microseconds(runs):
    """The CPU time of a step in each run. They take turns, and each one's best round counts."""
    best = dict.fromkeys(runs, float("inf"))
    for _ in range(ROUNDS):
        for name, run in runs.items():
            began = time.process_time()
            steps = run()
            best[name] = min(best[name], (time.process_time() - began) / steps * 1e6)
    return best


def main():
    random.seed(0)
    own = {
        f"{slug} at {players} seats": rl.env(slug, players)
        for slug, game in GAMES.items()
        for players in game.table_sizes[::2]
    }
    theirs = {"connect_four_v3": connect_four.env(), "without its wrappers": connect_four.raw_env()}
    runs = {name: partial(step_all_seats, env) for name, env in (theirs | own).items()}
    runs[f"connect_four_v3{SAMPLED}"] = partial(step_all_seats, connect_four.env(), True)
    for slug, game in GAMES.items():
        runs[slug + SAMPLED] = partial(step_all_seats, rl.env(slug), True)
        runs[f"{slug} against house:{game.anchor}"] = partial(step_one_seat, rl.gym_env(slug))
    costs = microseconds(runs)
    for name, cost in costs.items():
        print(f"{name}: {cost:.0f} µs a step")
    pairs = [(name, "connect_four_v3") for name in own]
    pairs += [(slug + SAMPLED, f"connect_four_v3{SAMPLED}") for slug in GAMES]
    met = [at_least(f"{a}: times as fast", costs[b] / costs[a], TARGET) for a, b in pairs]
    return not all(met)


if __name__ == "__main__":
    sys.exit(main())
