"""`arena records` for many matches, from a real arena, and `arena_kit.rl.examples` on its file.

Run as `python -m tests.benchmarks.downloads`. Times are CPU times.
"""

import json
import os
import tempfile
import time
from itertools import islice
from pathlib import Path

from arena_kit import rl
from tests.engine.referee.cast import house, play
from tests.support.arena import Arena

GAME = "cheeky-monkey"
MATCHES = 1000
EXAMPLES = 50_000
FILL = "from tests.benchmarks.downloads import fill; fill()"


def fill():
    """Store one real match many times over. It runs in the arena's own shell."""
    from django.utils import timezone

    from tournaments.ladders.models import Ladder
    from tournaments.matches.models import Match, Records, Seat
    from tournaments.spaces.current import within
    from tournaments.spaces.models.space import FIRST_SPACE_ID
    from tournaments.submissions.models import Version

    with within(FIRST_SPACE_ID):
        ladder, stored = Ladder.objects.get(slug=GAME), Records()
        stored.write(play(house("random"), deals=25).records)
        versions = Version.objects.filter(bot__game=GAME, bot__name__in=["greedy", "random"])
        terms = ladder.terms() | {"deals": 25, "status": "done", "finished_at": timezone.now()}
        matches = Match.objects.bulk_create(Match(ladder=ladder, **terms) for _ in range(MATCHES))
        Records.objects.bulk_create(Records(match=each, packed=stored.packed) for each in matches)
        Seat.objects.bulk_create(
            Seat(match=match, number=number, version=version, bot_id=version.bot_id)
            for match in matches
            for number, version in enumerate(versions)
        )


def download(arena, label, file, *options):
    def spent():
        web = sum(sum(each.cpu_times()[:2]) for each in arena.processes() if "web" in each.name())
        return os.times().children_user + os.times().children_system, web

    before = spent()
    done = arena.command("records", "--ladder", GAME, "--output", file, "--json", *options)
    assert done.returncode == 0, done.stderr
    command, server = (now - then for now, then in zip(spent(), before, strict=True))
    added, megabytes = json.loads(done.stdout)["added"], file.stat().st_size / 1e6
    print(f"{label}: {added:,} games, {megabytes:.1f} MB.", end=" ")
    print(f"The command took {command:.1f} s, and the server {server:.1f} s.")


def main():
    with tempfile.TemporaryDirectory() as folder, Arena(Path(folder)) as arena:
        token, file = arena.create_player("reader", "--staff"), Path(folder, "games.jsonl.gz")
        for ladder in arena.api("ladders").json():
            arena.api(f"ladders/{ladder['slug']}/pause", token, "POST")
        arena.api("tournaments/house-cup/cancel", token, "POST")
        filled = arena.command("manage", "shell", "-c", FILL)
        assert filled.returncode == 0, filled.stderr
        download(arena, "10 matches", Path(folder, "few.jsonl.gz"), "--limit", 10)
        download(arena, f"{MATCHES:,} matches", file, "--limit", MATCHES)
        download(arena, "The same again", file, "--limit", MATCHES)
        began = time.process_time()
        count = sum(1 for _ in islice(rl.examples(file, GAME), EXAMPLES))
        print(f"Examples: {count / (time.process_time() - began):,.0f} a second")


if __name__ == "__main__":
    main()
