"""How house:expert does against house:greedy, and how long it thinks.

Run as `python -m tests.benchmarks.experts [GAMES_AT_TWO_SEATS]`. The bots play in this process.
"""

import hashlib
import random
import sys
import time
from statistics import fmean, stdev

from arena_game.catalogue import import_part
from arena_kit import ask
from arena_kit.games import GAMES
from engine.scoring import game_scores

TARGETS = {"cheeky-monkey": 0.75, "hungry-monkey": 0.62}  # at two seats; at four, to be ahead


def house_bot(slug, name):
    return import_part(slug, f"house.{name}").choose


def play_deal(slug, seats, deal, move_ms):
    """The expert's mean score over every seat of a deal, with greedy in the other seats."""
    expert, greedy = house_bot(slug, "expert"), house_bot(slug, "greedy")
    scores = []
    for seat in range(seats):
        state = GAMES[slug].deal(seats, hashlib.sha256(f"experts {deal}".encode()).digest())
        random.seed(deal)
        while not state.over:
            legal = state.legal_actions()
            if len(legal) == 1:
                state.apply(legal[0])
            elif state.seat == seat:
                began = time.process_time()
                state.apply(ask(expert, slug, state))
                move_ms.append((time.process_time() - began) * 1000)
            else:
                state.apply(greedy(state.view(state.seat), legal))
        scores.append(game_scores(state.ranks())[seat])
    return fmean(scores)


def main(games=4000):
    met = True
    for slug, target_at_two in TARGETS.items():
        for seats, deals, target in ((2, games // 2, target_at_two), (4, games // 16, 0.5)):
            move_ms = []
            scores = [play_deal(slug, seats, deal, move_ms) for deal in range(deals)]
            print(
                f"{slug}, {seats} seats, {deals * seats} games: "
                f"{fmean(scores):.1%} ± {1.96 * stdev(scores) / deals**0.5:.1%} "
                f"(target {target:.0%}); "
                f"{fmean(move_ms):.2f} ms a move, {max(move_ms):.0f} ms at most",
                flush=True,
            )
            met &= fmean(scores) >= target
    return met


if __name__ == "__main__":
    sys.exit(0 if main(*map(int, sys.argv[1:])) else "A target was missed.")
