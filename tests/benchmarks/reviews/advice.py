"""Whether a review's advice is good: following it wins, and a planted flaw comes out on top.

    python -m tests.benchmarks.reviews.advice [GAME...] [--seed TEXT] [--scale 0.2]

Exits 1 if a target is missed.
"""

import argparse
import sys

from engine.review.results import in_points
from tests.benchmarks.reviews.flaws import FLAWS, summary_with
from tests.benchmarks.reviews.following import followed_games, interval, scores_by_deal
from tests.benchmarks.targets import at_least

FOLLOWED_DEALS = {"cheeky-monkey": {2: 600, 4: 30}, "hungry-monkey": {2: 200, 4: 30}}  # by seats
FLAWED_DEALS = 25
LEAST_SCORE = 0.55  # at two seats


def following_wins(slug, seed, scale):
    for seats, deals in FOLLOWED_DEALS[slug].items():
        games = followed_games(slug, "expert", seats, max(round(deals * scale), 2), seed)
        raw, adjusted = map(interval, scores_by_deal(games))
        print(
            f"{seats} seats, {len(games)} games against house:expert: {raw[0]:.1%} ± {raw[1]:.1%}, "
            f"or without luck {adjusted[0]:.1%} ± {adjusted[1]:.1%}",
            flush=True,
        )
        if seats == 2:
            is_met = at_least("the score of a player that follows the advice", raw[0], LEAST_SCORE)
    return is_met


def flaws_come_first(slug, seed, scale):
    found = 0
    for kind, flaw in {"no flaw": None, **FLAWS[slug]}.items():
        summary = summary_with(slug, flaw, max(round(FLAWED_DEALS * scale), 1), f"{seed} flaws")
        first = ", then ".join(f"{each.kind} {in_points(each.cost)}" for each in summary.kinds[:2])
        print(
            f"{kind:26} scores {in_points(summary.score - summary.luck):>5} without luck, "
            f"loses {in_points(summary.cost):>5}: {first}",
            flush=True,
        )
        found += summary.kinds[0].kind == kind
    return at_least("the flaws that come out on top", found, len(FLAWS[slug]))


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("games", nargs="*", default=list(FLAWS))
    parser.add_argument("--seed", default="")
    parser.add_argument("--scale", type=float, default=1, help="of the usual number of deals")
    options = parser.parse_args()
    met = []
    for slug in options.games:
        print(f"\n{slug}")
        for measure in (following_wins, flaws_come_first):
            met.append(measure(slug, options.seed, options.scale))
    sys.exit(0 if all(met) else "A target was missed.")


if __name__ == "__main__":
    main()
