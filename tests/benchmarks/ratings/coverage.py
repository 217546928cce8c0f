"""How often the 95% intervals hold the truth, on ladders run by the real matchmaking.

    python -m tests.benchmarks.ratings.coverage [simulated|GAME]...

In a real game the bots are house:greedy with a share of random moves, and nobody knows their true
Elo. So a pool of paired deals is played once, for every table and seating, and many ladders draw
their deals from it. The truth is the fit of all their games together. Exits 1 outside 93–98%.
"""

import sys
from collections import defaultdict
from itertools import combinations, pairwise, permutations, product
from random import Random

import numpy as np

from arena_game import GAMES
from arena_games.cheeky_monkey.house import greedy as cheeky_greedy
from arena_games.hungry_monkey.house import greedy as hungry_greedy
from engine.rating.fit import fit
from engine.rating.scale import Z_95
from tests.engine.rating.simulation import Ladder, by_strength

GREEDY = {"cheeky-monkey": cheeky_greedy.choose, "hungry-monkey": hungry_greedy.choose}
RANDOM_SHARES = [0, 0.02, 0.05, 0.1, 0.25]
# By seats. A ladder that draws more games of a table than the pool holds meets the pool's own luck.
POOL_GAMES = {2: 72_000, 4: 24_000}
DEALS = 25
LADDERS = 200


def play_deal(slug, table, seed):
    """Ranks by leg and contender. A seat's own randomness is the same in every leg."""
    seats, legs = len(table), []
    for leg in range(seats):
        state = GAMES[slug].deal(seats, seed)
        chance = [Random(seed + bytes([seat])) for seat in range(seats)]
        while not state.over:
            seat, legal = state.seat, state.legal_actions()
            if (
                len(legal) == 1
                or chance[seat].random() < RANDOM_SHARES[table[(seat - leg) % seats]]
            ):
                state.apply(chance[seat].choice(legal))
            else:
                state.apply(GREEDY[slug](state.view(seat), legal))
        ranks = state.ranks()
        legs.append([ranks[(contender + leg) % seats] for contender in range(seats)])
    return legs


def real_pool(slug, seats):
    """Deals by seating, each written from its lowest version, since legs rotate it anyway."""
    rng, bots = Random(seats), range(len(RANDOM_SHARES))
    tables = [
        (low, *rest) for low, *others in combinations(bots, seats) for rest in permutations(others)
    ]
    deals = POOL_GAMES[seats] // seats // len(tables)
    return {t: [play_deal(slug, t, rng.randbytes(32)) for _ in range(deals)] for t in tables}


def from_pool(pool):
    rng = Random(0)

    def play(table):
        turn = table.index(min(table))
        deals = rng.choices(pool[table[turn:] + table[:turn]], k=DEALS)
        return [[ranks[-turn:] + ranks[:-turn] for ranks in legs] for legs in deals]

    return play


def long_run_elos(ladders):
    """The fit of all these ladders' games together."""
    sums = defaultdict(int)
    for ladder in ladders:
        for pair, row in ladder.rows.items():
            sums[pair[:2]] += np.array(row[2:])
    rows = [(*pair, *numbers) for pair, numbers in sums.items()]
    return fit(rows, table_size=ladders[0].seats, anchor=0, wanted=[]).elos


def coverage(result, truth):
    """Of one ladder's ratings, and of the gaps between its neighbours."""
    miss = {bot: elo - truth[bot] for bot, elo in result.elos.items()}
    ratings = [abs(miss[bot]) <= result.ratings[bot].margin for bot in miss if bot != 0]
    gaps = [
        abs(miss[a] - miss[b]) <= Z_95 * result.difference_error(a, b)
        for a, b in pairwise(sorted(miss, key=result.elos.get))
    ]
    return np.mean(ratings), np.mean(gaps)


def measure(source, seats):
    """Yield the games a bot, with each ladder's coverage then."""
    if source == "simulated":
        bots = 16
        truths = np.random.default_rng(seats).normal(0, 80, (LADDERS, bots))
        truths += 1500 - truths[:, :1]
        plays = [by_strength(truth, seed) for seed, truth in enumerate(truths, start=10)]
    else:
        bots = len(RANDOM_SHARES)
        plays = [from_pool(real_pool(source, seats))] * LADDERS
    owners = [None, *range(1, bots)]
    ladders = [Ladder(play, owners, seats=seats, seed=seed) for seed, play in enumerate(plays)]
    for games in 500, 4000:
        results = [ladder.run(games * bots // seats) for ladder in ladders]
        if source != "simulated":
            truths = [long_run_elos(ladders)] * LADDERS
        yield games, np.array(list(map(coverage, results, truths)))


def main(sources):
    missed = False
    for source, seats in product(sources or ["simulated", *GREEDY], [2, 4]):
        for games, by_ladder in measure(source, seats):
            # A ladder's intervals all share the anchor's luck, so ladders are what is independent.
            shares, errors = by_ladder.mean(axis=0), by_ladder.std(axis=0) / LADDERS**0.5
            ratings, gaps = map("{:.1%} ± {:.1%}".format, shares, errors)
            case = f"{source}, {seats} seats, {games:,} games a bot"
            print(f"{case}: ratings {ratings}, gaps {gaps}", flush=True)
            missed |= not all(0.93 <= share <= 0.98 for share in shares)
    return missed


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
