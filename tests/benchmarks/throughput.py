"""Games a second on a ladder, through Celery and the database, against `arena play`.

The same bots play matches of the same length on the same cores. The arena's cores also carry its
database, Redis, matchmaking and rating. `arena play` is timed by its own clock, which leaves out
the start of Python; the whole command is shown beside it.
"""

import json
import os
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, suppress
from statistics import fmean

import psutil

from tests.benchmarks.decisions import BOT
from tests.benchmarks.rig import new_rig
from tests.benchmarks.targets import at_least
from tests.support.arena import ARENA
from tests.support.waiting import eventually

GAME = "cheeky-monkey"
DEALS = 25  # a ladder's default
PLAYERS = 12
SECONDS = 15
PLAYS = 4  # on each core, both before the ladder's turn and after it
SHARE_OF_PLAY = 0.8
GAIN_OF_TWO = 1.7


def open_field(rig):
    """Only copies of one random bot play, so that every match costs the same."""
    rig.sql("UPDATE ladders_ladder SET status = 'paused'")
    for number, token in enumerate(rig.enrol(PLAYERS)):
        upload = {"files": {"file": ("main.py", f"{BOT}# {number}")}}
        data = {"game": GAME, "name": "bot"}
        rig.api("bots", token, "POST", data=data, **upload).raise_for_status()
    eventually(lambda: sum(name.startswith("player") for name in rig.entries(GAME)) == PLAYERS)
    house = "SELECT v.id FROM submissions_version v JOIN submissions_bot b ON b.id = v.bot_id"
    rig.sql(
        f"UPDATE ladders_rating SET disqualified = true WHERE version_id IN ({house}"
        " WHERE b.name <> 'bot')"
    )


def confine(cores):
    """This process, and all that it has started or will start."""
    own = psutil.Process()
    for process in [own, *own.children(recursive=True)]:
        with suppress(psutil.NoSuchProcess):
            process.cpu_affinity(cores)


@contextmanager
def ladder_open(rig):
    rig.sql(f"UPDATE ladders_ladder SET status = 'open' WHERE slug = '{GAME}'")
    yield
    rig.sql("UPDATE ladders_ladder SET status = 'paused'")
    under_way = "SELECT 1 FROM matches_match WHERE status IN ('waiting', 'running')"
    eventually(lambda: not rig.sql(under_way))


def ladder_speed(rig):
    def games():
        return rig.sql("SELECT sum(2 * deals) FROM matches_match WHERE status = 'done'")[0][0]

    def at_next_result():
        before = games()
        return eventually(lambda: (now := games()) > before and now), time.perf_counter()

    with ladder_open(rig):
        at_next_result()
        time.sleep(4)  # for every process to have started
        first, began = at_next_result()
        time.sleep(SECONDS)
        last, ended = at_next_result()
    return (last - first) / (ended - began)


def play_speeds(bot, cores):
    """By its own clock and by the whole command's, with one `arena play` at a time on each core."""

    def on(core):
        command = ["taskset", "-c", str(core), ARENA, "play", GAME, bot, bot, "--json"]
        command += ["--deals", str(DEALS)]
        began = time.perf_counter()
        matches = [json.loads(subprocess.check_output(command)) for _ in range(PLAYS)]
        games, seconds = (sum(match[key] for match in matches) for key in ("games", "seconds"))
        return games / seconds, games / (time.perf_counter() - began)

    with ThreadPoolExecutor() as pool:
        return [sum(speeds) for speeds in zip(*pool.map(on, cores), strict=True)]


def measure(rig, bot, workers, cores):
    confine(cores)
    before = play_speeds(bot, cores[:workers])
    rig.start("--matches", str(workers))
    ladder = ladder_speed(rig)
    rig.stop()  # even an idle arena would slow `arena play` down
    play, command = map(fmean, zip(before, play_speeds(bot, cores[:workers]), strict=True))
    print(f"{workers:7}{len(cores):7}{ladder:8.0f}{play:12.0f}{command:15.0f}", flush=True)
    return ladder, play


def main():
    cores = sorted(os.sched_getaffinity(0))[:2]
    if len(cores) < 2:
        return "This benchmark needs two cores."
    with new_rig() as rig:
        open_field(rig)
        rig.stop()
        bot = rig.data.parent / "main.py"
        bot.write_text(BOT)
        print(f"Games a second, in matches of {DEALS} deals")
        print("workers  cores  ladder  arena play  whole command")
        one, play_one = measure(rig, bot, 1, cores[:1])
        roomy, _ = measure(rig, bot, 1, cores)
        two, play_two = measure(rig, bot, 2, cores)
        assert not rig.sql("SELECT 1 FROM ladders_rating WHERE faulted_games > 0")
    met = [
        at_least("One worker against `arena play`, on one core", one / play_one, SHARE_OF_PLAY),
        at_least("Two workers against `arena play`, on two cores", two / play_two, SHARE_OF_PLAY),
        at_least("Two workers against one, with a core each", two / one, GAIN_OF_TWO),
        at_least("Two workers against one that has both cores", two / roomy, GAIN_OF_TWO),
    ]
    return int(not all(met))


if __name__ == "__main__":
    sys.exit(main())
