"""How often the 95% intervals hold the truth, on ladders run by the real matchmaking.

    python -m tests.benchmarks.ratings.coverage [FIELD...]

The truth is the fit of an endless all-play-all, so no matchmaking has a say in it. Exits 1 if a
share is more than two standard errors outside 94–98%.
"""

import sys
from functools import partial
from itertools import combinations
from random import Random

import numpy as np

from engine.rating.graph import PairGraph
from engine.rating.likelihood import Likelihood
from engine.rating.scale import ANCHOR_ELO, ELO_PER_LOGIT, Z_95, expected_score
from engine.rating.tally import PairTally, tally_match
from tests.benchmarks.luck import games
from tests.benchmarks.ratings.outcomes import AdjustedLadder, SimulatedDeals
from tests.engine.rating.simulation import Ladder, Rows

LADDERS = 100
GAMES_A_BOT = 500, 3000
REDUCTION = 3
NEAR_EQUAL = [1500, 1499, 1498, 1451, 1450, 1449]
MISFIT_BOTS, MISFIT_ELO = 8, 25
REAL_BOTS = ["greedy", "greedy~2", "greedy~5", "greedy~10", "greedy~25"]
POOL_DEALS = 1000  # of each table; a smaller pool's own luck would look like misfit


def all_play_all(rows):
    """The Elos that explain these results best, each game counting the same."""
    graph = PairGraph(rows, [], anchor=0)
    likelihood = Likelihood(graph, graph.games, graph.rows["points"] / 2, prior=0)
    return ANCHOR_ELO + ELO_PER_LOGIT * likelihood.best_strengths()


def owners(count):
    return [None, *range(1, count)]


def near_equal(seats):
    source = SimulatedDeals(REDUCTION)
    for seed in range(LADDERS):
        yield AdjustedLadder(source, NEAR_EQUAL, owners(6), seats=seats, seed=seed), NEAR_EQUAL


def misfit():
    """Each pair does better or worse than its Elos say, so that A may beat B beat C beat A."""
    source, bots = SimulatedDeals(REDUCTION), MISFIT_BOTS
    for seed in range(LADDERS):
        rng = np.random.default_rng(seed)
        elos, extra = (
            rng.normal(1500, 80, bots),
            np.triu(rng.normal(0, MISFIT_ELO, (bots, bots)), 1),
        )
        rows = [
            PairTally(a, b, 1, 2 * expected_score(elos[a] + extra[a, b], elos[b]), 0, 0)
            for a, b in combinations(range(bots), 2)
        ]
        ladder = AdjustedLadder(source, elos, owners(bots), extra=extra - extra.T, seed=seed)
        yield ladder, all_play_all(rows)


def real(slug, seats):
    """Raw deals, drawn from a pool that has as many of every table."""
    pool, rows, rng = {}, Rows(), Random(0)
    for table in combinations(range(len(REAL_BOTS)), seats):
        pool[table] = games.finishes(slug, [REAL_BOTS[bot] for bot in table], POOL_DEALS)
        rows.add(tally_match(pool[table]), table)
    truth = all_play_all(rows.values())

    def play(table):
        places = [sorted(table).index(bot) for bot in table]
        deals = rng.choices(pool[tuple(sorted(table))], k=25)
        return [[[ranks[place] for place in places] for ranks in legs] for legs in deals]

    for seed in range(LADDERS):
        yield Ladder(play, owners(len(REAL_BOTS)), seats=seats, seed=seed), truth


FIELDS = {
    "near-equal": partial(near_equal, 2),
    "near-equal-4": partial(near_equal, 4),
    "misfit": misfit,
    "hungry-monkey": partial(real, "hungry-monkey", 2),
    "cheeky-monkey-4": partial(real, "cheeky-monkey", 4),
}


def coverage(ladder, truth, games_a_bot):
    """Of one ladder's ratings, and of the gaps between each two of its bots."""
    result = ladder.run(games_a_bot * len(truth) // ladder.seats, refit_every=40)
    miss = {bot: elo - truth[bot] for bot, elo in result.elos.items()}
    ratings = [abs(miss[bot]) <= result.ratings[bot].margin for bot in miss if bot != 0]
    gaps = [
        abs(miss[a] - miss[b]) <= Z_95 * result.difference_error(a, b)
        for a, b in combinations(miss, 2)
    ]
    return np.mean(ratings), np.mean(gaps)


def main(names):
    missed = False
    for name in names or FIELDS:
        found = [[coverage(*each, games) for games in GAMES_A_BOT] for each in FIELDS[name]()]
        # A ladder's intervals all share the anchor's luck, so ladders are what is independent.
        shares, errors = np.mean(found, axis=0), np.std(found, axis=0) / LADDERS**0.5
        for games_a_bot, *figures in zip(GAMES_A_BOT, shares, errors, strict=True):
            ratings, gaps = map("{:.1%} ± {:.1%}".format, *figures)
            print(
                f"{name}, {games_a_bot:,} games a bot: ratings {ratings}, gaps {gaps}", flush=True
            )
        missed |= bool((np.abs(shares - 0.96) > 0.02 + 2 * errors).any())
    return missed


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
