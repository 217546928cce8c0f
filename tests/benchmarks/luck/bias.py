"""Whether taking out luck moves a bot's mean score, even if the bot tries to make it.

    python -m tests.benchmarks.luck.bias [GAME...] [--games N]

"quitter" faults on purpose, according to its luck, and "unlucky" plays to look unlucky. Each plays
one long match against greedy. Exits 1 if a mean is more than three standard errors from zero.
"""

import argparse
import sys

from tests.benchmarks.luck.variance import TABLES, scores
from tests.benchmarks.targets import at_most

BOTS = ["quitter", "unlucky"]
MOST_ERRORS = 3


def report(slug, name, games):
    raw, _, adjusted = scores(slug, [name, "greedy"], games // 2)
    moved = adjusted - raw
    error = moved.std() / len(moved) ** 0.5
    print(
        f"{slug}, {name}, {games} games: scores {raw.mean():.2%}, "
        f"which adjusting moves by {moved.mean():+.2%} ± {1.96 * error:.2%}"
    )
    return at_most("Standard errors from zero", abs(moved.mean()) / error, MOST_ERRORS)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("slugs", nargs="*", metavar="GAME", default=list(TABLES))
    parser.add_argument("--games", type=int, default=20_000)
    options = parser.parse_args()
    met = [report(slug, name, options.games) for slug in options.slugs for name in BOTS]
    return all(met)


if __name__ == "__main__":
    sys.exit(0 if main() else "A bias shows.")
