"""How long pairing each Swiss round of 1,000 entrants takes.

Run as `python -m tests.benchmarks.swiss`. Times are CPU seconds for the whole of `plan`.
"""

from collections import Counter
from itertools import combinations
from random import Random
from time import process_time

from engine.formats import Format, Setup, Tournament, plan
from tests.engine.formats.simulation import apply, by_strength, matches, play_round

ROUNDS = 10


def measure(entrants, table_size):
    """The slowest round's seconds, and the rematches in all rounds."""
    chance = Random(1)
    judge = by_strength(lambda seed: round(chance.gauss(-5 * seed / entrants, 3)))
    tournament = Tournament(Setup(Format.SWISS, table_size, rounds=ROUNDS), entrants)
    slowest = 0
    for _ in range(ROUNDS):
        start = process_time()
        step = plan(tournament)
        slowest = max(slowest, process_time() - start)
        tournament = play_round(apply(tournament, step), step.round, judge)
    met = Counter(pair for table in matches(tournament) for pair in combinations(sorted(table), 2))
    return slowest, met.total() - len(met)


def main():
    for table_size in 2, 4, 6:
        half, _ = measure(500, table_size)
        whole, rematches = measure(1000, table_size)
        print(
            f"Tables of {table_size}: the slowest of {ROUNDS} rounds took {whole:.1f} s, "
            f"{whole / half:.1f} times that of 500 entrants; {rematches} rematches"
        )


if __name__ == "__main__":
    main()
