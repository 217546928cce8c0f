"""By how many times taking out luck divides the variance of a paired deal, and what that costs.

    python -m tests.benchmarks.luck.variance [GAME...]

"Ladder" is in matches of 25 deals, between bots that have ratings. "Play" is one long match between
unknown bots, as in `arena play` and `arena compare`. Exits 1 if a target is missed.
"""

import sys
import time
from itertools import combinations

import numpy as np

from arena_game import GAMES
from engine.luck import evaluator_of
from engine.luck.adjusting import Adjuster, evenness_of
from engine.rating.elo import Estimate
from engine.scoring import deal_halves
from tests.benchmarks.luck.games import controls, finishes, played
from tests.benchmarks.targets import at_least, at_most

TABLES = {
    "cheeky-monkey": [
        "expert expert~3",
        "greedy greedy~5",
        "counter greedy",
        "trader greedy",
        "hoarder trader",
        "scorer greedy",
        "scorer hoarder",
        "sampler greedy",
        "expert greedy",
        "greedy random",
        "expert expert~3 greedy trader",
        "greedy greedy~5 counter random",
        "hoarder scorer sampler trader",
    ],
    "hungry-monkey": [
        "expert expert~3",
        "expert hasty",
        "greedy greedy~5",
        "stocker greedy",
        "collector greedy",
        "bully stocker",
        "expert greedy",
        "greedy random",
        "expert expert~3 greedy stocker",
        "greedy greedy~5 collector random",
    ],
}
DEALS = {2: 500, 4: 200}
TARGETS = {"cheeky-monkey": {2: 3, 4: 2}, "hungry-monkey": {2: 2.5, 4: 2}}
CLOSE_ELO = 100
MOST_MS = 10  # for a game of two seats
MATCH_DEALS = 25
RATING_ERROR = 30
RESAMPLES = 400


def scores(slug, names, deals):
    """Each pair's first bot's score, by deal and pair: raw, on a ladder and in one long match."""
    seats, betas = len(names), evaluator_of(GAMES[slug]).betas(len(names))
    ended, luck = finishes(slug, names, deals), controls(slug, names, deals)
    shares = np.array([deal_halves(deal) for deal in ended]) / (2 * seats)
    elos = elo_gap(shares.mean(axis=0) + np.eye(seats) / 2).mean(axis=1)
    evenness = evenness_of([Estimate(elo, RATING_ERROR) for elo in elos])
    matches = [slice(first, first + MATCH_DEALS) for first in range(0, deals, MATCH_DEALS)]
    on_ladder = [Adjuster(betas, seats, evenness).add(ended[each], luck[each]) for each in matches]
    in_play = Adjuster(betas, seats).add(ended, luck)
    raw = shares[:, *np.triu_indices(seats, 1)]
    return raw, *(raw - each.mean(axis=1) / 2 for each in (np.concatenate(on_ladder), in_play))


def elo_gap(score):
    score = np.clip(score, 0.001, 0.999)
    return 400 * np.log10(score / (1 - score))


def fall(raw, adjusted):
    """The ratio of their variances, and half the width of its 95% interval."""
    samples = np.random.default_rng(0).integers(len(raw), size=(RESAMPLES, len(raw)))
    ratios = raw[samples].var(axis=1) / adjusted[samples].var(axis=1)
    return raw.var() / adjusted.var(), 1.96 * ratios.std()


def measure_pairs(slug, names):
    """Print a line for each pair, and give its Elo gap and its fall on a ladder."""
    raw, on_ladder, in_play = scores(slug, names, DEALS[len(names)])
    for pair, (first, second) in enumerate(combinations(names, 2)):
        gap = elo_gap(in_play[:, pair].mean())
        ladder, play = (fall(raw[:, pair], each[:, pair]) for each in (on_ladder, in_play))
        print(
            f"{len(names)} seats  {first + ', ' + second:24}{gap:5.0f} Elo   "
            f"ladder {ladder[0]:.2f} ± {ladder[1]:.2f}   play {play[0]:.2f} ± {play[1]:.2f}",
            flush=True,
        )
        yield abs(gap), ladder[0]


def cost_ms(slug, names):
    """The CPU time to measure one game of a ladder's match. No game is measured twice."""
    deals, evaluator, times = played(slug, names, 3 * MATCH_DEALS), evaluator_of(GAMES[slug]), []
    for first in range(0, len(deals), MATCH_DEALS):
        records = [record for deal in deals[first : first + MATCH_DEALS] for record in deal]
        began = time.process_time()
        evaluator.luck(records)
        times.append((time.process_time() - began) / len(records))
    return 1000 * np.median(times)


def report(slug):
    print(f"\n{slug}")
    met = []
    for seats, target in TARGETS[slug].items():
        tables = [names for table in TABLES[slug] if len(names := table.split()) == seats]
        pairs = [pair for names in tables for pair in measure_pairs(slug, names)]
        close = min(ratio for gap, ratio in pairs if gap <= CLOSE_ELO)
        met.append(at_least(f"{seats} seats, the least fall within {CLOSE_ELO} Elo", close, target))
        met.append(at_least(f"{seats} seats, the least fall of all", min(r for _, r in pairs), 1))
        cost = cost_ms(slug, tables[0])
        if seats == 2:
            met.append(at_most("2 seats, ms a game", cost, MOST_MS))
        else:
            print(f"{seats} seats, ms a game: {cost:.1f}")
    return all(met)


if __name__ == "__main__":
    results = [report(slug) for slug in sys.argv[1:] or TABLES]
    sys.exit(0 if all(results) else "A target was missed.")
