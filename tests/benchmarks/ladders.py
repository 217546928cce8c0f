"""The ladder service on a large database: `python -m tests.benchmarks.ladders [--matches N]`.

It fills a throwaway database (TEST_DATABASE=postgresql for that engine) with made-up results.
Times are the best of three, in CPU time, which leaves out a PostgreSQL server's own. The time
that a result takes is by the clock, since it is the waiting that matters.
"""

import argparse
import os
import threading
import time
from contextlib import ExitStack
from functools import partial
from random import Random

import django

os.environ["DJANGO_SETTINGS_MODULE"] = "tests.settings"
django.setup()

from django.conf import settings  # noqa: E402
from django.core.management import call_command  # noqa: E402
from django.db import connection  # noqa: E402
from django.test import Client  # noqa: E402

from engine.rating.fit import fit  # noqa: E402
from engine.rating.tally import PairTally  # noqa: E402
from tests.support.cast import finish  # noqa: E402
from tests.support.crowd import add_matches, crowded_ladder  # noqa: E402
from tests.support.postgresql import ROLE, PostgreSQL  # noqa: E402
from tests.support.redis_server import running_redis  # noqa: E402
from tournaments.ladders.fitting import refit  # noqa: E402
from tournaments.ladders.models import Ladder  # noqa: E402
from tournaments.ladders.scheduling import top_up  # noqa: E402
from tournaments.ladders.tasks import tend_ladders  # noqa: E402
from tournaments.matches.models import Match  # noqa: E402
from tournaments.spaces.current import within  # noqa: E402
from tournaments.spaces.models.space import FIRST_SPACE_ID  # noqa: E402


def timed(work, clock=time.process_time):
    started = clock()
    work()
    return clock() - started


def best(work):
    return min(timed(work) for _ in range(3))


def report(label, seconds, against=None):
    ratio = f"{seconds / against:6.1f}×" if against else ""
    print(f"{label:58}{seconds * 1000:9.0f} ms {ratio}", flush=True)


def time_result(ladder, versions):
    match = Match.objects.schedule(ladder, versions, queue="ladders", ladder=ladder)
    return timed(lambda: finish(match, 25), time.perf_counter)


def slowest_result_during_refit(ladder, versions):
    """The refit is in another process, as in an arena."""
    connection.close()
    if not (child := os.fork()):
        refit(ladder)
        os._exit(0)
    fitting = threading.Thread(target=os.waitpid, args=[child, 0])
    fitting.start()
    times = []
    while fitting.is_alive():
        times.append(time_result(ladder, versions))
        time.sleep(0.02)
    return max(times)


def measure_fitting(ladder):
    versions = list(ladder.ratings.active().values_list("version", flat=True))
    rows = list(ladder.pairs.values_list(*PairTally._fields))
    alone = best(lambda: fit(rows, table_size=2, anchor=ladder.anchor_id(), wanted=versions))
    report(f"The fit alone: {len(versions):,} active, {len(rows):,} pairs", alone)
    report("  the whole refit", best(lambda: refit(ladder)), alone)
    result = max(time_result(ladder, versions[:2]) for _ in range(30))
    report("Recording a result: the slowest of 30", result)
    report("  the slowest in a refit", slowest_result_during_refit(ladder, versions[:2]), result)

    def refill():
        top_up()
        Match.objects.under_way().cancel()

    report("Choosing and scheduling three matches", best(refill))


@within(FIRST_SPACE_ID)
def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--matches", type=int, default=1_000_000)
    matches = parser.parse_args().matches
    rng = Random(1)
    call_command("migrate", verbosity=0)

    ladder = crowded_ladder("cheeky-monkey", 2000, rng)
    refit(ladder)
    measure_fitting(ladder)

    ladder = crowded_ladder("cheeky-monkey", 3000, rng)
    add_matches(ladder, matches, ladder.ratings.first().version)
    report("One refit of 5,000 active versions", timed(lambda: refit(ladder)))
    whole = partial(Client(SERVER_NAME="localhost").get, f"/api/v1/ladders/{ladder.slug}")
    assert whole().status_code == 200
    report("  the whole leaderboard as JSON", best(whole))
    Ladder.objects.update(revision=1, fitted_revision=1, idle_revision=1)
    report("Tending idle ladders, every two seconds", best(tend_ladders))


if __name__ == "__main__":
    with ExitStack() as stack:
        stack.enter_context(running_redis())
        if settings.ON_POSTGRESQL:
            server = stack.enter_context(PostgreSQL())
            connection.settings_dict.update(HOST=str(server.folder), USER=ROLE, NAME="postgres")
        main()
