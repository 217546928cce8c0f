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
FIELDS = {32: 40, 256: 6}  # by bots
SHARE_OF_ELOS_GAMES = {32: round(1 / 6, 3), 256: 0.25}


def show(label, before, now, form):
    """Each figure comes with its standard error."""
    cells = (f"{figure:{form}} ± {error:{form}}" for figure, error in (before, now))
    print(f"  {label:42}", *(f"{cell:>17}" for cell in cells), flush=True)


def heading(text):
    print(f"\n{text:44} {COMMIT:>17} {'now':>17}", flush=True)


def mean_and_error(figures):
    return np.mean(figures), np.std(figures, ddof=1) / len(figures) ** 0.5


def classroom(source, scale):
    seeds = range(max(round(CLASSES * scale), 2))
    heading(f"A class of 30 on two cores, mean of {len(seeds)}")
    before, now = (
        Waits(*np.array([waits(Classroom(source, seed, scheduler)) for seed in seeds]).T)
        for scheduler in (ReleasedScheduler, Scheduler)
    )
    for label, name, unit, form in [
        ("minutes until all have an Elo", "all_rated", 60, ".1f"),
        ("minutes until the first rank", "first_ranked", 60, ".0f"),
        ("minutes until all are ranked", "all_ranked", 60, ".0f"),
        ("pairs in the wrong order then", "wrong_pairs", 1, ".2%"),
        ("gaps that their intervals hold then", "gaps_held", 1, ".1%"),
        ("share of the time at two seats", "main_share", 1, ".0%"),
    ]:
        show(label, *(mean_and_error(getattr(each, name) / unit) for each in (before, now)), form)
    sooner = before.all_ranked.mean() / now.all_ranked.mean()
    wrong = now.wrong_pairs.mean() / before.wrong_pairs.mean()
    return [
        at_least("All are ranked this many times sooner", sooner, 4),
        at_most("Wrong pairs then, against before", wrong, 1),
        at_most("Minutes until all have an Elo, at worst", now.all_rated.max() / 60, 5),
    ]


def games(source, scale):
    met = []
    for bots, count in FIELDS.items():
        truths = order.fields(bots, max(round(count * scale), 2))
        errors = order.fixed_k_errors(source, truths)
        heading(f"{bots} bots, mean of {len(truths)}")
        before, now = (
            order.games_to_reach(errors, ladder, deals, source, truths)
            for ladder, deals in [
                (ReleasedLadder, order.DEALS),
                (AdjustedLadder, order.SHORT_DEALS),
            ]
        )
        show(f"games to match fixed-K Elo's {errors.mean():.2%} wrong", before, now, ",.0f")
        label = f"Share of the {order.ELO_GAMES:,} games that fixed-K Elo needs"
        met.append(at_most(label, now[0] / order.ELO_GAMES, SHARE_OF_ELOS_GAMES[bots]))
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
    met = []
    for part in options.parts or PARTS:
        if options.simulated:
            source = SimulatedDeals(options.simulated)
        else:
            source = RealDeals() if part == "compare" else RealDeals(match_deals=order.SHORT_DEALS)
        met += PARTS[part](source, options.fields)
    return not all(met)


if __name__ == "__main__":
    sys.exit(main())
