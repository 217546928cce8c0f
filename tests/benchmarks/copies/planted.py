"""Whether planted copies are the top pairs among 120 different bots, in the real sandbox.

Run as `python -m tests.benchmarks.copies.planted [SEED...]`. Seed 0 is for trying things out.
"""

import random
import sys
import time
from collections import defaultdict
from pathlib import Path
from tempfile import TemporaryDirectory

import psutil

from arena_game import GAMES
from arena_game.folders import WEIGHTS
from engine.building import Builder, FolderStore
from engine.languages import languages
from engine.programs import house_bots, house_program, starter
from engine.referee import Limits
from engine.sandbox import Sandbox
from engine.similarity.documents import Document
from engine.similarity.play import Choices, compare_play
from engine.similarity.positions import choices_of, make_positions
from engine.similarity.process import compare_in_a_process
from tests.benchmarks.copies.disguises import disguised, in_javascript, in_python
from tests.benchmarks.copies.writing import write_bot

GAME = "cheeky-monkey"
BOTS, IN_JAVASCRIPT, TARGET_SECONDS = 120, 30, 60
DISGUISES = {
    "renamed": {"rename": True},
    "reordered": {"reorder": True},
    "re-commented": {"recomment": True},
    "all three, in two files": dict.fromkeys(["rename", "reorder", "recomment", "split"], True),
}


def field(rng):
    """The programs, and the name of each planted pair. The originals are the first bots."""
    sources = [write_bot(rng) for _ in range(BOTS)]
    programs = [
        *map(in_python, sources[:-IN_JAVASCRIPT]),
        *map(in_javascript, sources[-IN_JAVASCRIPT:]),
        *(disguised(sources[n], rng, **how) for n, how in enumerate(DISGUISES.values())),
        in_javascript(sources[len(DISGUISES)]),
    ]
    names = [*DISGUISES, "rewritten in JavaScript"]
    return programs, {(n, BOTS + n): name for n, name in enumerate(names)}


def by_source(programs, entrants):
    documents = [
        Document(key, frozenset([key]), key < entrants, program.pack())
        for key, program in enumerate(programs)
    ]
    starters = [starter(language).files for language in languages().values()]
    return compare_in_a_process(documents, starters, (GAMES[GAME].folder / WEIGHTS).read_bytes())


def by_play(programs, entrants, rng):
    game, sandbox = GAMES[GAME], Sandbox()
    with TemporaryDirectory() as cache:
        built = list(map(Builder(sandbox, FolderStore(Path(cache))).build, programs))
    positions = make_positions(game, 2, built[entrants:], seed=rng.randbytes(32), launcher=sandbox)
    terms = {"limits": Limits.of(game), "launcher": sandbox}
    chosen = [choices_of(each, positions, seed=rng.randbytes(32), **terms) for each in built]
    bots = [Choices(key, frozenset([key]), key < entrants, each) for key, each in enumerate(chosen)]
    return compare_play(bots, positions.options)


def cpu_seconds():
    return sum(psutil.Process().cpu_times()[:4])


def measure(seed):
    rng = random.Random(seed)
    programs, planted = field(rng)
    entrants = len(programs)
    programs += [house_program(GAME, name) for name in house_bots(GAME)]
    began, cpu = time.monotonic(), cpu_seconds()
    source = by_source(programs, entrants)
    seconds = time.monotonic() - began
    print(f"Seed {seed}: source in {seconds:.1f} s, with {cpu_seconds() - cpu:.1f} s of CPU time")
    began = time.monotonic()
    play = by_play(programs, entrants, rng)
    left_out = f"{len(play.random)} play at random, and {len(play.silent)} failed"
    print(f"  play in {time.monotonic() - began:.0f} s; {left_out}")

    measures = defaultdict(lambda: [0.0, 0.0])
    for column, findings in enumerate([source, play]):
        for pair in findings.pairs:
            measures[pair.keys][column] = pair.similarity
    ranked = sorted(measures, key=lambda keys: sorted(measures[keys], reverse=True), reverse=True)
    for rank, keys in enumerate(ranked, 1):
        if keys in planted or rank <= len(planted) + 3:
            source_share, play_share = measures[keys]
            print(
                f"  {rank}. source {source_share:.2f}, play {play_share:.2f}:",
                planted.get(keys, keys),
            )
    return set(ranked[: len(planted)]) == set(planted) and seconds < TARGET_SECONDS


if __name__ == "__main__":
    results = [measure(int(seed)) for seed in sys.argv[1:] or [1, 2, 3]]
    sys.exit(not all(results))
