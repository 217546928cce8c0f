"""The share of pairs in the wrong order against games played, beside Elo and OpenSkill.

    python -m tests.benchmarks.ratings.order [BOTS [FIELDS]]

All methods rate the same random fields, in two-seat matches of 50 games. Exits 1 unless the ladder
needs at most a third of the games to match fixed-K Elo's error after 128,000.
"""

import sys
from random import Random

import numpy as np
from openskill.models import PlackettLuce
from scipy.special import expit

from engine.rating.scale import ELO_PER_LOGIT
from tests.engine.rating.simulation import Ladder, by_strength

SPREAD = 80
GAMES_PER_MATCH = 50
CHECKPOINTS = [8_000, 16_000, 32_000, 42_650, 52_000, 64_000, 96_000, 128_000]
A_THIRD = CHECKPOINTS.index(42_650)
KS = [6, 8, 10, 12, 16, 24, 32, 48, 64, 80, 96, 128]  # per match
ELO_REPEATS = 5  # it is cheap, and picking the best K should not pick luck
CLOSEST = 4


def wrong_share(truth, ratings):
    first, second = np.triu_indices(len(truth), 1)
    return np.mean((truth[first] - truth[second]) * (ratings[first] - ratings[second]) <= 0)


def stretches():
    """The matches from each checkpoint to the next."""
    return np.diff([0, *CHECKPOINTS]) // GAMES_PER_MATCH


def ladder(truth, seed):
    ladder = Ladder(by_strength(truth, seed), [None, *range(1, len(truth))], seed=seed)
    for games in CHECKPOINTS:
        elos = ladder.run(games, refit_every=40).elos
        assert ladder.games == games or games > 64_000, f"idle after {ladder.games:,} games"
        yield wrong_share(truth, np.array([elos[bot] for bot in range(len(truth))]))


def fixed_k(truths, k):
    """Random pairing. Each checkpoint gives a share for each field."""
    rng = np.random.default_rng(0)
    truths = truths.repeat(ELO_REPEATS, axis=0)
    (count, bots), field = truths.shape, np.arange(len(truths))
    elos = np.zeros_like(truths)
    for matches in stretches():
        for _ in range(matches):
            a = rng.integers(bots, size=count)
            b = (a + rng.integers(1, bots, size=count)) % bots
            chance, expected = (
                expit((x[field, a] - x[field, b]) / ELO_PER_LOGIT) for x in (truths, elos)
            )
            change = k * (rng.binomial(GAMES_PER_MATCH, chance) / GAMES_PER_MATCH - expected)
            elos[field, a] += change
            elos[field, b] -= change
        shares = [wrong_share(*pair) for pair in zip(truths, elos, strict=True)]
        yield np.reshape(shares, (-1, ELO_REPEATS)).mean(axis=1)


def openskill(truth, seed):
    """The least certain bot meets one of the closest. Every game is rated, with no drift."""
    rng, model = Random(seed), PlackettLuce(tau=0)
    ratings = [model.rating() for _ in truth]
    for matches in stretches():
        for _ in range(matches):
            a = max(range(len(truth)), key=lambda bot: ratings[bot].sigma)
            rivals = [bot for bot in range(len(truth)) if bot != a]
            rivals.sort(key=lambda bot: (abs(ratings[bot].mu - ratings[a].mu), rng.random()))
            b = rng.choice(rivals[:CLOSEST])
            chance = expit((truth[a] - truth[b]) / ELO_PER_LOGIT)
            for _ in range(GAMES_PER_MATCH):
                winner, loser = (a, b) if rng.random() < chance else (b, a)
                [ratings[winner]], [ratings[loser]] = model.rate(
                    [[ratings[winner]], [ratings[loser]]]
                )
        yield wrong_share(truth, np.array([rating.mu for rating in ratings]))


def standard_error(by_field):
    return by_field.std(axis=0, ddof=1) / len(by_field) ** 0.5


def show(name, shares):
    print(f"{name:32}" + "".join(f"{share:9.2%}" for share in shares), flush=True)


def main(bots=32, fields=150):
    truths = np.random.default_rng(bots).normal(1500, SPREAD, (fields, bots))
    print(f"{f'{bots} bots, {fields} fields; games':32}" + "".join(f"{n:9,}" for n in CHECKPOINTS))

    by_k = {k: np.transpose(list(fixed_k(truths, k))) for k in KS}
    best_k = min(KS, key=lambda k: by_k[k][:, -1].mean())
    show(f"Elo, K = {best_k}", by_k[best_k].mean(axis=0))
    show("Elo, best K for each column", np.mean(list(by_k.values()), axis=1).min(axis=0))
    runs = np.array([list(ladder(truth, seed)) for seed, truth in enumerate(truths)])
    show("The ladder", ours := runs.mean(axis=0))
    show("  its standard error", standard_error(runs))

    few = min(fields, 10)  # it takes several seconds a field
    theirs = np.array([list(openskill(truth, seed)) for seed, truth in enumerate(truths[:few])])
    show(f"OpenSkill, first {few} fields", theirs.mean(axis=0))
    show("  the ladder on those fields", runs[:few].mean(axis=0))
    show("  standard error of their gap", standard_error(theirs - runs[:few]))

    behind = runs[:, A_THIRD] - by_k[best_k][:, -1]
    print(f"At a third, the ladder is {behind.mean():+.2%} ± {standard_error(behind):.2%} off")
    goal = by_k[best_k][:, -1].mean()
    needed = np.exp(np.interp(-np.log(goal), -np.log(ours), np.log(CHECKPOINTS)))
    share = needed / CHECKPOINTS[-1]
    print(f"The ladder reaches {goal:.2%} after about {needed:,.0f} games: {share:.2f} of Elo's")
    return bool(share > 1 / 3)


if __name__ == "__main__":
    sys.exit(main(*map(int, sys.argv[1:])))
