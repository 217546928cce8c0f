"""How soon bots get a true rank, beside the method of the release bcf6e8d.

    python -m tests.benchmarks.ratings.headline [PART...] [--fields SCALE] [--simulated REDUCTION]

It drives the service's own scheduling and rating, on deals drawn from real games. Exits 1 if a
target is missed. docs/rating-benchmarks.md gives the method.
"""

import argparse
import sys

import numpy as np

from tests.benchmarks import sprt
from tests.benchmarks.ratings import estimates, order
from tests.benchmarks.ratings.classroom import Classroom, Scheduler, Waits, waits
from tests.benchmarks.ratings.outcomes import AdjustedLadder, RealDeals, SimulatedDeals
from tests.benchmarks.ratings.released import COMMIT, ReleasedLadder, ReleasedScheduler
from tests.benchmarks.targets import at_least, at_most

CLASSES = 60
FIELDS = {32: 28, 256: 2}  # by bots
SHARE_OF_ELOS_GAMES = {32: round(1 / 6, 3), 256: 0.25}


def show(label, before, now, form):
    print(f"  {label:46}{before:>12{form}}{now:>12{form}}", flush=True)


def heading(text):
    print(f"\n{text:48}{COMMIT:>12}{'now':>12}", flush=True)


def classroom(source, scale):
    seeds = range(max(round(CLASSES * scale), 2))
    heading(f"A class of 30 on two cores, mean of {len(seeds)}")
    old, new = (
        np.array([waits(Classroom(source, seed, scheduler)) for seed in seeds])
        for scheduler in (ReleasedScheduler, Scheduler)
    )
    before, now = Waits(*old.mean(axis=0)), Waits(*new.mean(axis=0))
    show("minutes until all have an Elo", before.all_rated / 60, now.all_rated / 60, ".1f")
    show("minutes until the first rank", before.first_ranked / 60, now.first_ranked / 60, ".0f")
    show("minutes until all are ranked", before.all_ranked / 60, now.all_ranked / 60, ".0f")
    show("pairs in the wrong order then", before.wrong_pairs, now.wrong_pairs, ".2%")
    errors = (
        Waits(*each.std(axis=0, ddof=1) / len(seeds) ** 0.5).wrong_pairs for each in (old, new)
    )
    show("  its standard error", *errors, ".2%")
    show("share of the time at two seats", before.main_share, now.main_share, ".0%")
    return [
        at_least("All are ranked this many times sooner", before.all_ranked / now.all_ranked, 4),
        at_most("Wrong pairs then, against before", now.wrong_pairs / before.wrong_pairs, 1),
        at_most("Minutes until all have an Elo, at worst", Waits(*new.T).all_rated.max() / 60, 5),
    ]


def games(source, scale):
    met = []
    for bots, count in FIELDS.items():
        truths = order.fields(bots, max(round(count * scale), 1))
        error = order.fixed_k_error(source, truths)
        heading(f"{bots} bots, mean of {len(truths)}")
        before, now = (
            order.games_to_reach(error, ladder, deals, source, truths)
            for ladder, deals in [
                (ReleasedLadder, order.DEALS),
                (AdjustedLadder, order.SHORT_DEALS),
            ]
        )
        show(f"games to match fixed-K Elo's {error:.2%} wrong", before, now, ",.0f")
        label = f"Share of the {order.ELO_GAMES:,} games that fixed-K Elo needs"
        met.append(at_most(label, now / order.ELO_GAMES, SHARE_OF_ELOS_GAMES[bots]))
    return met


PARTS = {
    "classroom": classroom,
    "games": games,
    "compare": sprt.comparisons,
    "estimates": estimates.measure,
}


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("parts", nargs="*", metavar="PART", help=", ".join(PARTS))
    parser.add_argument("--fields", type=float, default=1, help="as a multiple of the usual number")
    parser.add_argument("--simulated", type=float, help="simulate luck that cuts variance so often")
    options = parser.parse_args()
    if unknown := set(options.parts) - set(PARTS):
        parser.error(f"there is no part {min(unknown)}; choose from {', '.join(PARTS)}")
    source = SimulatedDeals(options.simulated) if options.simulated else RealDeals()
    met = [each for part in options.parts or PARTS for each in PARTS[part](source, options.fields)]
    return not all(met)


if __name__ == "__main__":
    sys.exit(main())
