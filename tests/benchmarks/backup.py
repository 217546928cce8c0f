"""`arena backup` and `arena restore` on a running arena, at 100,000 matches and a tenth of that.

The matches are copies of one that was played, each with random bytes of its records' length.
"""

import os
import subprocess
import sys
import time

import psutil
from django.db import connection

from tests.benchmarks.rig import new_rig
from tests.benchmarks.targets import at_least, at_most
from tests.support.arena import ARENA
from tests.support.waiting import eventually
from tournaments.serving.startup import start_django

SIZES = [10_000, 100_000]
MOST_GROWTH = 1.25  # of memory
PLAYED = "SELECT count(*) FROM matches_match WHERE status = 'done'"


def grow_to(size):
    from tournaments.matches.models import Match, Records  # once Django has the rig's database

    done = Match.objects.done()
    match = eventually(done.filter(queue="ladders", ladder__slug="cheeky-monkey").first)
    parts = [match.rated, *match.seats.all(), *match.rating_changes.all()]
    length = len(match.records.packed)
    while (count := min(size - done.count(), 2000)) > 0:
        ids = [each.pk for each in copy_row(match, [{}] * count)]
        for part in parts:
            copy_row(part, [{"match_id": pk} for pk in ids])
        Records.objects.bulk_create(Records(pk, os.urandom(length)) for pk in ids)
    connection.close()


def copy_row(row, changes):
    model = type(row)
    fields = [field.attname for field in model._meta.concrete_fields if not field.primary_key]
    values = {name: getattr(row, name) for name in fields}
    return model._base_manager.bulk_create(model(**values | change) for change in changes)


def run(rig, *arguments):
    """Its peak memory in MB."""
    began = time.monotonic()
    process = psutil.Popen([ARENA, *arguments], env=rig.environment, stdout=subprocess.DEVNULL)
    memory = 0
    while process.status() != psutil.STATUS_ZOMBIE:
        memory = max(memory, process.memory_info().rss / 2**20)
        time.sleep(0.02)
    clock, (user, system, *_) = time.monotonic() - began, process.cpu_times()
    assert process.wait() == 0
    print(f"  {arguments[0]:8}{clock:6.0f} s{user + system:6.1f} s of CPU{memory:6.0f} MB")
    return memory


def measure(rig, size):
    def played():
        return rig.sql(PLAYED)[0][0]

    print(f"{size:,} matches", flush=True)
    grow_to(size)
    file, before = rig.data / "arena.backup", played()
    saving = run(rig, "backup", file)
    meanwhile = played() - before
    print(f"  The file has {file.stat().st_size / 2**20:.0f} MB.")
    restoring = run(rig, "restore", file, "--replace")
    restored = played()
    eventually(lambda: played() > restored)
    return saving, restoring, meanwhile


def main():
    with new_rig("--matches", "1") as rig:
        os.environ.update(rig.environment)
        start_django()
        from tests.support.spaces import first_space
        from tournaments.spaces.current import within

        with within(first_space()):
            small, large = (measure(rig, size) for size in SIZES)
    met = [
        at_most("Memory of a backup, large to small", large[0] / small[0], MOST_GROWTH),
        at_most("Memory of a restore, large to small", large[1] / small[1], MOST_GROWTH),
        at_least("Matches played during the large backup", large[2], 1),
    ]
    return int(not all(met))


if __name__ == "__main__":
    sys.exit(main())
