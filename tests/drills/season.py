"""The work that goes on meanwhile: a busy ladder, and one tournament after another."""

import time

from django.db import connection
from django.db.models import F

from engine.programs import Program
from tests.support.waiting import eventually
from tournaments.brackets.models import Status, Tournament
from tournaments.brackets.running.controls import CONTROLS
from tournaments.brackets.setup import setting_up
from tournaments.jobs.models import UNDER_WAY, job_models
from tournaments.ladders.lifecycle import pause_ladder, resume_ladder
from tournaments.ladders.models import Ladder
from tournaments.matches.models import Match
from tournaments.players.models import Player
from tournaments.submissions.models import Version, VersionStatus
from tournaments.submissions.uploads import submit

GAME = "cheeky-monkey"
FORMATS = ["double-elimination", "swiss", "round-robin", "single-elimination"]
MOST_ENTRANTS = 12
# It can never fault, and all are so alike that the ladder never settles their order.
BOT = """
import json, random, sys
for line in sys.stdin:
    message = json.loads(line)
    if message["type"] == "turn":
        print(json.dumps({"action": random.choice(message["legal"])}), flush=True)
"""


def open_season(players):
    resume_ladder(Ladder.objects.get(slug=GAME))
    for number in range(players):
        player = Player.objects.create_user(f"player{number}")
        submit(player, GAME, "bot", Program({"main.py": f"{BOT}# {number}".encode()}, "main.py"))
    eventually(lambda: not Version.objects.filter(status=VersionStatus.CHECKING).exists(), 600)


def keep_a_tournament_going():
    ours = Tournament.objects.filter(slug__startswith="drill")
    if ours.exclude(status=Status.FINISHED).exists():
        return
    number, staff = ours.count(), Player.objects.get(is_staff=True)
    values = {"slug": f"drill-{number}", "name": f"Drill {number}", "game": GAME, "deals": 1}
    values |= {"format": FORMATS[number % len(FORMATS)], "rated": True}
    names = Player.objects.filter(username__startswith="player").values_list("username", flat=True)
    entrants = [f"{name}/bot" for name in names[:MOST_ENTRANTS]]
    CONTROLS["start"](setting_up.create_from_values(values, entrants, staff), staff)


def play_until(count):
    """At least a few more, to show that the work has resumed. Returns how many are done."""
    connection.close()  # the fault may have broken it
    done = Match.with_held.done()
    played = done.count()
    goal = max(count, played + 3)
    while played < goal:
        time.sleep(0.5)
        played = eventually(lambda before=played: (now := done.count()) > before and now)
    return played


def close_season():
    eventually(lambda: not Tournament.objects.exclude(status=Status.FINISHED).exists(), 600)
    pause_ladder(Ladder.objects.get(slug=GAME))
    unfinished = [model._default_manager.filter(status__in=UNDER_WAY) for model in job_models()]
    unsettled = Ladder.objects.filter(revision__gt=F("fitted_revision"))
    eventually(lambda: not any(rows.exists() for rows in [*unfinished, unsettled]))
