"""The memory of an idle arena: after its first start, after some work, and after a second start.

The figure is the proportional set size (PSS), summed over all its processes and its Redis.
"""

import sys
import time
from concurrent.futures import ThreadPoolExecutor
from itertools import cycle, islice

import httpx

from tests.benchmarks.deadline import GAME, POLL_SECONDS
from tests.benchmarks.decisions import BOT
from tests.benchmarks.rig import new_rig, sign_in
from tests.benchmarks.targets import at_most
from tests.support.waiting import eventually

TARGET_MB = 450
UPLOADS = 20
PAGES = [
    *POLL_SECONDS,
    "/account/",
    "/matches/",
    "/matches/1/",
    "/docs/tutorial.md",
    "/api/v1/ladders",
]
PAGE_VIEWS = 1000
AT_ONCE = 12
PLAYING_SECONDS = 60
SETTLING_SECONDS = 30
UNDER_WAY = "SELECT 1 FROM matches_match WHERE status IN ('waiting', 'running')"


def idle_megabytes(rig):
    rig.sql("UPDATE ladders_ladder SET status = 'paused'")
    eventually(lambda: not rig.sql(f"{UNDER_WAY} AND ladder_id IS NULL OR status = 'running'"), 600)
    time.sleep(SETTLING_SECONDS)
    megabytes = rig.megabytes()
    print(", ".join(f"{name} {size:.0f}" for name, size in megabytes.items()))
    return megabytes.total()


def work(rig):
    rig.sql("UPDATE ladders_ladder SET status = 'open'")
    until = time.monotonic() + PLAYING_SECONDS
    for number, token in enumerate(rig.enrol(UPLOADS)):
        upload = {
            "data": {"game": GAME, "name": "bot"},
            "files": {"file": ("main.py", f"{BOT}# {number}")},
        }
        rig.api("bots", token, "POST", **upload).raise_for_status()
    [session] = sign_in(rig, ["player0"])
    options = {"cookies": {"sessionid": session}, "timeout": 60, "trust_env": False}
    with httpx.Client(base_url=rig.url, **options) as client, ThreadPoolExecutor(AT_ONCE) as crowd:
        for page in crowd.map(client.get, islice(cycle(PAGES), PAGE_VIEWS)):
            page.raise_for_status()
    eventually(
        lambda: not rig.sql("SELECT 1 FROM submissions_version WHERE status = 'checking'"), 600
    )
    time.sleep(max(0, until - time.monotonic()))


def main():
    with new_rig() as rig:
        met = [
            at_most("MB after the first start and its house cup", idle_megabytes(rig), TARGET_MB)
        ]
        work(rig)
        print(f"At work, with its bots: {rig.megabytes().total():.0f} MB")
        met.append(at_most("MB after uploads, matches and pages", idle_megabytes(rig), TARGET_MB))
        rig.stop()
        rig.start()
        met.append(at_most("MB after a second start", idle_megabytes(rig), TARGET_MB))
    return int(not all(met))


if __name__ == "__main__":
    sys.exit(main())
