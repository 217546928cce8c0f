"""How well a league finds the best of 20 variants, beside an all-play-all of three times the games.

The league's own planner and fit run on simulated games. Both formats get the same fields.
It also counts how often a league that stops by itself names a bot that is not near the best.
"""

import argparse
import sys
from itertools import combinations

import numpy as np

from engine.rating.scale import ELO_PER_LOGIT
from engine.rating.tally import MatchTally
from tests.benchmarks.targets import at_most
from tests.engine.league.simulation import play

VARIANTS = 20
SEED = 2027
FIELDS = {
    "close (spread 15 Elo)": lambda rng: rng.normal(0, 15, VARIANTS),
    "varied (spread 40 Elo)": lambda rng: rng.normal(0, 40, VARIANTS),
    "a sweep with a flat top": (
        lambda rng: -400 * (np.linspace(0, 1, VARIANTS) - rng.uniform(0.2, 0.8)) ** 2
    ),
}
FIELDS_UNTIL_SURE = {
    "two bots, 11 Elo apart": lambda rng: np.array([0, 11]),
    "five bots (spread 20 Elo)": lambda rng: rng.normal(0, 20, 5),
}
ALL_PLAY_ALL_RUNS = 200  # for each field that is drawn


def chance_of(lead):
    return 1 / (1 + np.exp(-lead / ELO_PER_LOGIT))


def tally(elos, deals, rng):
    """A match of independent games at two seats."""
    first = 2 * rng.binomial(2, chance_of(elos[0] - elos[1]), deals)
    halves = np.array([first, 4 - first])
    points = (0, int(halves[0].sum())), (int(halves[1].sum()), 0)
    return MatchTally(deals, 2 * deals, points, (halves @ halves.T).tolist(), lone=deals == 1)


def all_play_all(elos, games, rng):
    """The winners of many all-play-alls. With equal games, the most wins is the best Elo too."""
    first, second = np.array(list(combinations(range(VARIANTS), 2))).T
    each = round(games / len(first))
    wins = rng.binomial(
        each, chance_of(elos[first] - elos[second]), (ALL_PLAY_ALL_RUNS, len(first))
    )
    seats = np.eye(VARIANTS)
    totals = wins @ seats[first] + (each - wins) @ seats[second]
    return (totals + rng.random(totals.shape)).argmax(axis=1)


def measure(draw, games, runs):
    """Elo lost by naming the winner: in each league, and in all-play-alls by their multiple."""
    league, others, held = [], {multiple: [] for multiple in (1, 2, 3, 4, 6, 9, 14)}, []
    for run in range(runs):
        rng = np.random.default_rng([SEED, games, run])
        elos = draw(rng)
        standings, _, _ = play(elos, rng, cores=4, tally=tally, games=games)
        league.append(elos.max() - elos[standings.lines()[0].bot])
        for multiple, lost in others.items():
            lost += list(elos.max() - elos[all_play_all(elos, multiple * games, rng)])
        leads = standings.leads(range(VARIANTS))
        true = elos[leads.leader] - elos[leads.others]
        held += list(np.abs(leads.elos - true) <= 1.96 * leads.errors)
    return np.array(league), {key: np.array(lost) for key, lost in others.items()}, np.mean(held)


def share_of_games(league, others, loss):
    """The league's games over those with which an all-play-all has as little of this loss."""
    losses = np.minimum.accumulate([loss(lost) for lost in others.values()])
    multiple = np.interp(-loss(league), -losses, np.log(list(others)))
    return float(np.exp(-multiple))


def until_sure(draw, runs):
    """The share of leagues whose winner is over 10 Elo from the best, and their mean games."""
    found = []
    for run in range(runs):
        rng = np.random.default_rng([SEED, run])
        elos = draw(rng)
        standings, _, _ = play(elos, rng, cores=4, tally=tally, tolerance=10)
        found.append((elos.max() - elos[standings.lines()[0].bot] > 10, standings.games))
    return np.mean(found, axis=0)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--runs", type=int, default=150, help="leagues for each kind of field")
    parser.add_argument("--games", type=int, default=19_000, help="of each league")
    options = parser.parse_args()
    met = []
    for name, draw in FIELDS.items():
        league, others, held = measure(draw, options.games, options.runs)
        print(f"\n{name}: the leader's intervals against the others held {held:.1%}")
        for label, lost in ("league", league), ("all-play-all × 3", others[3]):
            error = lost.std() / np.sqrt(len(lost))
            print(f"  {label:18}names the best {np.mean(lost == 0):.0%}", end="")
            print(f", loses {lost.mean():.2f} ± {error:.2f} Elo")
        for label, loss in ("Elo lost", np.mean), ("chance", lambda lost: np.mean(lost > 0)):
            share = share_of_games(league, others, loss)
            met.append(at_most(f"  share of the games, at equal {label}", share, round(1 / 3, 3)))
    for name, draw in FIELDS_UNTIL_SURE.items():
        wrong, games = until_sure(draw, options.runs)
        print(f"\n{name}: until sure, {games:,.0f} games, and wrong in {wrong:.1%}")
    return int(not all(met))


if __name__ == "__main__":
    sys.exit(main())
