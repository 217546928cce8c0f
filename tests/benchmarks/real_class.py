"""A small class on a real arena, beside the simulated classroom of the headline benchmark.

    python -m tests.benchmarks.real_class [--pupils N] [--scale SHARE] [--simulated REDUCTION]

Its bots think for a share of the time that the model's do. The model is then run with the same
bots, at the paces and Elos that the arena found. Exits 1 if they disagree.
"""

import argparse
import sys
import time
from pathlib import Path

import numpy as np

from arena_game import GAMES
from engine.scheduling.costs import INSTANT, Pace
from tests.benchmarks.ratings import classroom, estimates
from tests.benchmarks.ratings.outcomes import GAME, RealDeals, SimulatedDeals
from tests.benchmarks.rig import new_rig
from tests.benchmarks.targets import at_most
from tests.support.waiting import eventually

THINKING_MS, WHOLE_CLOCK_MS = 10, 27  # a move, the second with its share of the reserve
MOST_RANDOM = 0.25  # of the weakest pupil's moves
# The model's deals are of bots like the pupils', since luck explains more for some than for others.
NEIGHBOURS = {("greedy~10", "greedy~12"): 500}
HOUSE = ["house:greedy", "house:expert", "house:random"]  # in the model's order
POLL_SECONDS = 2
LONGEST_SECONDS = 600
MODEL_RUNS = 6
FACTOR = 1.5

THINKER = """
import random, time
greedy = choose
def choose(view, legal):
    until = time.process_time() + {seconds}
    while time.process_time() < until:
        pass
    return random.choice(legal) if random.random() < {careless} else greedy(view, legal)
main()
"""


def source_of(milliseconds, careless):
    """house:greedy, but slower, and with some moves at random."""
    greedy = Path(GAMES[GAME].folder, "house", "greedy.py").read_text()
    thinker = THINKER.format(seconds=milliseconds / 1000, careless=careless)
    return greedy.partition('if __name__ == "__main__"')[0] + thinker


def upload(rig, pupils, scale):
    """One pupil in ten uses the whole clock. Gives the bots' names once all are on the ladder."""
    rig.sql("UPDATE ladders_ladder SET status = 'paused'")
    for number, token in enumerate(rig.enrol(pupils)):
        milliseconds = THINKING_MS if number % 10 else WHOLE_CLOCK_MS
        file = "main.py", source_of(scale * milliseconds, MOST_RANDOM * number / pupils)
        fields = {"game": GAME, "name": "bot"}
        rig.api("bots", token, "POST", data=fields, files={"file": file}).raise_for_status()
    names = [f"player{number}/bot" for number in range(pupils)]
    eventually(lambda: time.sleep(1) or set(names) <= set(rig.entries(GAME)), LONGEST_SECONDS)
    return names


def watch(rig, names, told):
    """Open the game's ladders, and time the first Elos and the ranks."""
    rig.sql(f"UPDATE ladders_ladder SET status = 'open' WHERE game = '{GAME}'")
    began, rated_at, ranked_at = time.monotonic(), {}, {}
    while len(ranked_at) < len(names):
        entries, now = rig.entries(GAME), time.monotonic() - began
        assert now < LONGEST_SECONDS, "The class is not ranked yet. Try fewer pupils."
        for name in set(names) - set(ranked_at):
            if entries[name]["rated"]:
                rated_at.setdefault(name, now)
            if entries[name]["rank"]:
                ranked_at[name] = now
                told.end("rank", name, now)
            elif seconds := entries[name]["seconds_to_rank"]:
                told.note("rank", name, now, seconds)
        time.sleep(POLL_SECONDS)
    rig.sql("UPDATE ladders_ladder SET status = 'paused'")
    seconds = dict(
        rig.sql(
            "SELECT l.table_size, sum(m.seconds) FROM matches_match m"
            " JOIN ladders_ladder l ON l.id = m.ladder_id"
            " WHERE m.payer IS NOT NULL GROUP BY l.table_size"
        )
    )
    times = max(rated_at.values()), min(ranked_at.values()), max(ranked_at.values())
    return classroom.Waits(*times, seconds[2] / sum(seconds.values()))


def paces_found(rig):
    rows = rig.sql(
        "SELECT p.username, b.name, r.pace FROM ladders_rating r"
        " JOIN ladders_ladder l ON l.id = r.ladder_id"
        " JOIN submissions_version v ON v.id = r.version_id"
        " JOIN submissions_bot b ON b.id = v.bot_id"
        f" JOIN players_player p ON p.id = b.owner_id WHERE l.slug = '{GAME}'"
    )
    return {
        f"{owner}{':' if owner == 'house' else '/'}{name}": Pace(
            INSTANT.start, pace or INSTANT.game
        )
        for owner, name, pace in rows
    }


def modelled(source, elos, paces):
    runs = []
    for seed in range(MODEL_RUNS):
        room = classroom.Classroom(source, seed, elos=list(elos), paces=paces)
        room.fit_every = POLL_SECONDS
        runs.append(classroom.waits(room))
    return classroom.Waits(*np.mean(runs, axis=0))


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--pupils", type=int, default=10, choices=range(3, 31), metavar="N")
    parser.add_argument("--scale", type=float, default=0.1, help="of the model's thinking time")
    parser.add_argument("--simulated", type=float, help="as in the headline benchmark")
    options = parser.parse_args()
    if not 0 < options.scale <= 0.5:
        parser.error("the scale is above 0, and at most 0.5")
    told = estimates.Waits()
    with new_rig("--matches", str(classroom.WORKERS)) as rig:
        names = upload(rig, options.pupils, options.scale)
        real = watch(rig, names, told)
        entries, paces = rig.entries(GAME), paces_found(rig)
    source = SimulatedDeals(options.simulated) if options.simulated else RealDeals(close=NEIGHBOURS)
    field = [*HOUSE, *names]
    model = modelled(
        source, [entries[each]["elo"] for each in field], [paces[each] for each in field]
    )

    print(
        f"\n{f'{options.pupils} pupils, thinking at {options.scale:g}':48}{'model':>12}{'real':>12}"
    )
    usual = classroom.THINKING.game * options.scale, np.median([paces[each].game for each in names])
    for label, figures, form in [
        ("seconds that a pupil's bot takes in a game", usual, ".3f"),
        ("seconds until all have an Elo", (model.all_rated, real.all_rated), ".0f"),
        ("seconds until the first rank", (model.first_ranked, real.first_ranked), ".0f"),
        ("seconds until all are ranked", (model.all_ranked, real.all_ranked), ".0f"),
        ("share of the time at two seats", (model.main_share, real.main_share), ".0%"),
    ]:
        print(f"  {label:46}{figures[0]:>12{form}}{figures[1]:>12{form}}")
    estimates.report(told.ratios)  # one class is too few to judge them by
    apart = max(model.all_ranked / real.all_ranked, real.all_ranked / model.all_ranked)
    return not at_most("Until all are ranked: the model and the arena differ by", apart, FACTOR)


if __name__ == "__main__":
    sys.exit(main())
