from functools import partial

from engine.luck.adjusting import Evenness
from tournaments.brackets.marking import checks
from tournaments.celery import app
from tournaments.jobs.leases import work_on
from tournaments.jobs.queues import Queue
from tournaments.ladders.evenness import evenness_in
from tournaments.ladders.scheduling import top_up
from tournaments.matches.models import Match
from tournaments.matches.playing import play


def _evenness_in(match: Match) -> Evenness | None:
    """A band's check is the only held match here. Like the marking, it uses no ratings."""
    return None if match.held else evenness_in(match)


@app.task(name=Queue.CHALLENGES.value)
def play_challenge(match_id: int) -> None:
    # Its length is fixed, so quick bots cannot make up for their luck with more games.
    work = partial(
        play, count_result=checks.count_result, evenness_in=_evenness_in, always_adjust=True
    )
    work_on(Match, match_id, work, Queue.CHALLENGES)
    top_up()
