"""A league of 20 variants in real Cheeky Monkey, beside an all-play-all of three times the games.

The bot is that of docs/parameters.md. It runs in this process, and luck stays in the scores.
Nobody knows the true Elos, so a cubic curve through the all-play-all's stands for them.
"""

import argparse
import sys
from itertools import combinations

import numpy as np

from arena_game import GAMES
from engine.league.standings import MatchSummary, SeatSummary, Standings
from engine.rating.tally import tally_match
from tests.benchmarks.targets import at_most
from tests.engine.league.simulation import play

RISKS = np.arange(12, 52, 2) / 100
BOTS = range(len(RISKS))
NEAREST = 4


def ranks_in_a_game(risks, seed):
    state = GAMES["cheeky-monkey"].deal(2, seed)
    while not state.over:
        legal = state.legal_actions()
        action = legal[0]
        if "draw" in legal and len(legal) > 1:
            view = state.view(state.seat)
            busts = sum(view["bag"][animal] for animal in set(view["front"]))
            action = "draw" if busts < risks[state.seat] * sum(view["bag"].values()) else "stop"
        state.apply(action)
    return list(state.ranks())


def tally(risks, deals, rng):
    seeds = [rng.bytes(32) for _ in range(deals)]
    legs = [(ranks_in_a_game(risks, seed), ranks_in_a_game(risks[::-1], seed)) for seed in seeds]
    return tally_match([[first, second[::-1]] for first, second in legs])


def all_play_all(deals, rng):
    standings = Standings(len(RISKS), 2)
    for pair in map(list, combinations(BOTS, 2)):
        standings.add(pair, MatchSummary(tally(RISKS[pair], deals, rng), [SeatSummary()] * 2))
    standings.refit()
    return standings


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--deals", type=int, default=30, help="for each pair of the all-play-all")
    rng = np.random.default_rng(2027)
    full = all_play_all(parser.parse_args().deals, rng)
    league, _, _ = play(RISKS, rng, cores=4, tally=tally, games=full.games // 3)
    curve = np.polynomial.Polynomial.fit(RISKS, [full.fit.elos[bot] for bot in BOTS], 3)(RISKS)
    best, *nearest = np.argsort(-curve)[: NEAREST + 1].tolist()
    print(f"The curve is highest at risk={RISKS[best]}")
    errors = []
    for name, standings in ("league", league), ("all-play-all", full):
        named = standings.lines()[0].bot
        errors.append(np.mean([standings.fit.difference_error(best, bot) for bot in nearest]))
        print(
            f"{name}, {standings.games:,} games: names risk={RISKS[named]}, which is "
            f"{curve.max() - curve[named]:.1f} Elo lower. The gaps from the top to the next "
            f"{NEAREST} have a standard error of {errors[-1]:.1f} Elo."
        )
    return int(not at_most("the league's error over the all-play-all's", errors[0] / errors[1], 1))


if __name__ == "__main__":
    sys.exit(main())
