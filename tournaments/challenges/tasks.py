from tournaments.celery import app
from tournaments.jobs.leases import work_on
from tournaments.jobs.queues import Queue
from tournaments.ladders.scheduling import top_up
from tournaments.matches.models import Match
from tournaments.matches.playing import play


@app.task(name=Queue.CHALLENGES.value)
def play_challenge(match_id: int) -> None:
    work_on(Match, match_id, lambda lease: play(lease, lambda _: None), Queue.CHALLENGES)
    top_up()
