import os
from functools import partial
from importlib import import_module
from typing import Any

from celery.signals import worker_init
from django.db.models import F

from tournaments.celery import app
from tournaments.jobs.leases import work_on
from tournaments.jobs.queues import CHORES, SCHEDULE, Queue
from tournaments.ladders.evenness import evenness_in
from tournaments.ladders.fitting import refit_if_due
from tournaments.ladders.lifecycle import close_finished_finals
from tournaments.ladders.models import Ladder
from tournaments.ladders.results import count_result
from tournaments.ladders.roster import enter_recent_versions, update_rosters
from tournaments.ladders.scheduling import top_up
from tournaments.matches.models import Match
from tournaments.matches.playing import play
from tournaments.spaces.current import everywhere, within


@app.task(name=Queue.LADDERS.value)
def play_ladder_match(match_id: int) -> None:
    work = partial(play, count_result=count_result, evenness_in=evenness_in)
    work_on(Match, match_id, work, Queue.LADDERS)
    top_up()


@app.task(name=SCHEDULE)
def schedule() -> None:
    top_up()


@app.task
@everywhere()
def tend_ladders() -> None:
    enter_recent_versions()
    top_up()
    close_finished_finals()
    for ladder in Ladder.objects.filter(revision__gt=F("fitted_revision")):
        with within(ladder.space_id):
            refit_if_due(ladder)


@app.task
def check_rosters() -> None:
    """Enter what `tend_ladders` has missed, as after an outage or once a game is back."""
    update_rosters()


@worker_init.connect
def _load_the_fit(sender: Any, **_: object) -> None:
    """Import the fit before the worker forks, or each process would load its own scipy."""
    if CHORES in sender.app.amqp.queues.consume_from:
        # By default its threads spin after each call, for longer than a small ladder's fit takes.
        os.environ.setdefault("OPENBLAS_THREAD_TIMEOUT", "4")
        for module in ("engine.rating.fit", "scipy.linalg", "scipy.sparse"):
            import_module(module)
