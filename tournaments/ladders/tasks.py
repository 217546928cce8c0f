from tournaments.celery import app
from tournaments.jobs.leases import Lease, work_on
from tournaments.jobs.queues import Queue
from tournaments.ladders.ledger import rate_match
from tournaments.ladders.models import Ladder
from tournaments.ladders.roster import update_rosters
from tournaments.ladders.scheduling import top_up
from tournaments.ladders.settling import settle_if_due
from tournaments.matches.models import Match
from tournaments.matches.playing import play


@app.task(name=Queue.LADDERS.value)
def play_ladder_match(match_id: int) -> None:
    work_on(Match, match_id, _play_and_top_up)


def _play_and_top_up(lease: Lease[Match]) -> None:
    play(lease, rate_match)
    assert lease.job.ladder is not None
    top_up(lease.job.ladder)


@app.task
def tend_ladders() -> None:
    update_rosters()
    for ladder in Ladder.objects.all():
        settle_if_due(ladder)
        top_up(ladder)
