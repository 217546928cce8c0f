"""The share of pairs in the wrong order against games played, beside Elo with a fixed K.

All methods rate the same random fields at two seats. The bots think, so today's ladder gives them
short matches. The others' matches have 50 games.
"""

import numpy as np
from scipy.special import expit

from engine.rating.scale import ELO_PER_LOGIT
from engine.scheduling.costs import deals_for
from tests.benchmarks.ratings.classroom import THINKING
from tests.benchmarks.ratings.outcomes import wrong_share

SPREAD = 80
DEALS = 25
SHORT_DEALS = deals_for([THINKING] * 2, DEALS)
ELO_GAMES = 128_000
KS = [6, 8, 10, 12, 16, 24, 32, 48, 64, 80, 96, 128]  # per match
ELO_RUNS = 10_000  # bots in all: it is cheap, and picking the best K should not pick luck
GROWTH = 1.25  # of the games, from one look at a ladder to the next


def fields(bots, count):
    return np.random.default_rng(bots).normal(1500, SPREAD, (count, bots))


def fixed_k_errors(source, truths):
    """By field: random pairing and raw scores, with the K that does best at ELO_GAMES."""
    rng = np.random.default_rng(0)
    even = np.array(source.draw([1500, 1500], 20_000, rng).finishes)
    noise = np.sign(even[..., 0] - even[..., 1]).mean(axis=1).std() / DEALS**0.5
    runs = -(-ELO_RUNS // truths.size)
    truths = truths.repeat(runs, axis=0)
    ks, truths = np.repeat(KS, len(truths)), np.tile(truths, (len(KS), 1))
    (count, bots), field = truths.shape, np.arange(len(truths))
    elos = np.zeros_like(truths)
    for _ in range(ELO_GAMES // (2 * DEALS)):
        a = rng.integers(bots, size=count)
        b = (a + rng.integers(1, bots, size=count)) % bots
        true, expected = (
            expit((x[field, a] - x[field, b]) / ELO_PER_LOGIT) for x in (truths, elos)
        )
        change = ks * (rng.normal(true, noise * np.sqrt(true * (1 - true))) - expected)
        elos[field, a] += change
        elos[field, b] -= change
    shares = [wrong_share(*pair) for pair in zip(truths, elos, strict=True)]
    return min(np.reshape(shares, (len(KS), -1, runs)).mean(axis=2), key=np.mean)


def games_to_reach(errors, ladder_class, deals, source, truths):
    """The games after which these ladders have as many pairs wrong, and their standard error."""
    bots = truths.shape[1]
    owners = [None, *range(1, bots)]
    ladders = [
        ladder_class(source, truth, owners, seed=seed, deals=deals)
        for seed, truth in enumerate(truths)
    ]
    refit_every = max(bots // 4, 20) * DEALS // deals  # matches
    goal, games, wrong = ELO_GAMES / 16, [], []  # the last two by look and field
    while len(wrong) < 3 or (np.mean(wrong[-2]) > errors.mean() and goal < ELO_GAMES):
        fits = [ladder.run(round(goal), refit_every) for ladder in ladders]
        elos = [[result.elos[bot] for bot in range(bots)] for result in fits]
        wrong.append(list(map(wrong_share, truths, elos)))
        games.append([ladder.games for ladder in ladders])
        goal *= GROWTH

    def crossing(chosen):
        """By a line through the last looks, since any one of them is noisy."""
        looks = np.array([games[-4:], wrong[-4:]])[..., chosen].mean(axis=2)
        slope, intercept = np.polyfit(*np.log(looks), 1)
        return np.exp((np.log(errors[chosen].mean()) - intercept) / slope)

    every = np.arange(len(truths))
    jackknife = [crossing(np.delete(every, left_out)) for left_out in every]
    return crossing(every), np.std(jackknife) * (len(truths) - 1) ** 0.5
