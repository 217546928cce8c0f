"""What two second accounts can buy a bot by throwing games, and what the guard costs the honest.

    python -m tests.benchmarks.ratings.throwing

The two play worse against that bot alone, by each amount of THROWN, and are otherwise strong enough
to stay its neighbours. Exits 1 if they buy it more than 15 Elo on average.
"""

import sys

import numpy as np

from engine.rating.fit import fit
from tests.benchmarks.ratings.outcomes import AdjustedLadder, SimulatedDeals, wrong_share
from tests.benchmarks.targets import at_most

THROWN = 40, 80, 150, 1000  # Elo; the last loses nearly every game
LADDERS = {8: 60, 30: 12}  # by players
GAMES_A_BOT = 1500
SOURCE = SimulatedDeals(3)
CHEAT, THROWERS = 1, slice(2, 4)
MOST_BOUGHT = 15


def ladder_of(players, seed, thrown=0):
    elos = np.random.default_rng(seed).normal(1500, 60, players)
    if thrown:
        elos[CHEAT], elos[THROWERS] = 1500, 1500 + 0.7 * min(thrown, 150)
    extra = np.zeros((players, players))
    extra[CHEAT, THROWERS] = thrown
    owners = [None, *range(1, players)]
    return AdjustedLadder(SOURCE, elos, owners, extra=extra - extra.T, deals=15, seed=seed)


def first_and_later(ladder):
    """The fit at the cheat's first rank, and after GAMES_A_BOT."""
    players = len(ladder.elos)
    result = ladder.run(100 * players, refit_every=2 * players)
    while result.ratings[CHEAT].provisional:
        result = ladder.run(ladder.games + 40 * players, refit_every=2 * players)
    return result, ladder.run(GAMES_A_BOT * players // 2, refit_every=3 * players)


def unguarded(ladder):
    """The fit of the same games with no guard, which house bots do not have against each other."""
    house = dict.fromkeys(ladder.versions)
    return fit(ladder.rows.values(), table_size=2, anchor=0, wanted=house, owners=house)


def bought(ladder, result):
    """The cheat's miss, less that of the honest."""
    miss = np.array([result.elos[bot] - elo for bot, elo in enumerate(ladder.elos)])
    return miss[CHEAT] - miss[[0, *range(THROWERS.stop, len(miss))]].mean()


def main():
    met = True
    print("players  thrown  at its first rank  later  later, unguarded  pairs reported")
    for players, ladders in LADDERS.items():
        most = 0
        for thrown in THROWN:
            found = []
            for seed in range(ladders):
                ladder = ladder_of(players, seed, thrown)
                fits = *first_and_later(ladder), unguarded(ladder)
                found.append([*(bought(ladder, each) for each in fits), len(fits[1].surprises)])
            first, later, without, reported = np.mean(found, axis=0)
            print(f"{players:7}{thrown:8}{first:19.0f}{later:7.0f}{without:18.0f}{reported:16.1f}")
            most = max(most, first, later)
        print(f"The first has a standard error of {np.std(found, axis=0)[0] / ladders**0.5:.1f}")
        met &= at_most(f"Elo bought among {players} players", most, MOST_BOUGHT)

        honest = []
        for seed in range(3 * ladders):
            ladder = ladder_of(players, seed)
            fits = ladder.run(250 * players, refit_every=3 * players), unguarded(ladder)
            elos = ([each.elos[bot] for bot in range(players)] for each in fits)
            honest.append(
                [*(wrong_share(ladder.elos, each) for each in elos), len(fits[0].surprises)]
            )
        guarded, without, reported = np.mean(honest, axis=0)
        print(f"Honest: {guarded:.2%} of pairs are in the wrong order, {without:.2%} unguarded")
        print(f"Honest: {reported:.2f} pairs are reported on each ladder")
    return not met


if __name__ == "__main__":
    sys.exit(main())
