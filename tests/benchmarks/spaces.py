"""One space of a server with 200 spaces and 20,000 members, against that space alone.

Pages are timed as in `pages`. The chores are timed in this process's CPU time, which leaves out a
PostgreSQL server's own.
"""

import sys
import time
from contextlib import ExitStack
from functools import partial
from random import Random

from tests.benchmarks.pages import Site, compare  # first, since it sets up Django

# isort: split
from django.db.models import F
from django.test import Client

from tests.benchmarks.targets import at_most
from tests.support import crowd
from tests.support.busy_site import busy_site
from tests.support.cast import GAME
from tests.support.redis_server import running_redis
from tests.support.spaces import make_space
from tournaments.brackets.tasks import start_tournaments
from tournaments.celery import CHORE_SECONDS
from tournaments.jobs.tasks import sweep
from tournaments.ladders.models import Ladder
from tournaments.ladders.scheduling import top_up
from tournaments.ladders.tasks import check_rosters, tend_ladders
from tournaments.matches.models import Match
from tournaments.spaces.current import everywhere, within
from tournaments.spaces.models import Membership
from tournaments.submissions.models import Bot

SPACES = 200
MEMBERS = 100  # of each, with a bot apiece
MATCHES = 2000  # of each
ENTRANTS = 16
MATCHES_A_SECOND = 1  # that end, and each call for the next
SHARE_OF_A_CORE = 0.1


def server(spaces):
    """The space that is timed is made half way, so that others have older and newer rows."""
    crowd.RIVALS = 2  # no page that is timed reads another space's
    for number in range(spaces):
        with within(space := make_space(f"space-{number}")):
            if number == spaces // 2:
                pages = busy_site(MEMBERS + 1, MATCHES, ENTRANTS)
                pages |= other_pages(space)
            else:
                ladder = crowd.crowded_ladder(GAME, MEMBERS + 1, Random(number))
                crowd.rank_all(ladder)
                crowd.add_matches(ladder, MATCHES, ladder.ratings.latest("pk").version)
            owners = Bot.objects.filter(name="bot").values_list("owner", flat=True)
            Membership.objects.bulk_create(Membership(space=space, player_id=pk) for pk in owners)
    return pages


def other_pages(space):
    member = Client(SERVER_NAME="localhost")
    member.force_login(Bot.objects.latest("pk").owner)

    def get(address):
        assert member.get(address).status_code == 200, address

    names = ["account", "tournaments", "limits", "play", "spaces"]
    return {name: partial(get, space.reverse(name)) for name in names}


def cpu_seconds(work, turns=10):
    work()
    began = time.process_time()
    for _ in range(turns):
        work()
    return (time.process_time() - began) / turns


@everywhere()
def scheduling():
    def share_of_chores():
        chores = tend_ladders, check_rosters, start_tournaments, sweep
        return sum(cpu_seconds(chore) / CHORE_SECONDS[chore.name] for chore in chores)

    def next_match():
        Match.objects.under_way().cancel()
        top_up()
        assert Match.objects.under_way().exists()

    Ladder.objects.update(fitted_revision=F("revision"), idle_revision=F("revision"))
    idle = share_of_chores()
    Ladder.objects.update(idle_revision=0)
    busy = share_of_chores() + MATCHES_A_SECOND * cpu_seconds(next_match)
    return [
        at_most("Share of a core for scheduling, all spaces idle", idle, SHARE_OF_A_CORE),
        at_most("Share of a core for scheduling, all wanting matches", busy, SHARE_OF_A_CORE),
    ]


def main():
    with ExitStack() as cleanup:
        cleanup.enter_context(running_redis())
        sites = [Site(count, partial(server, count), cleanup) for count in (1, SPACES)]
        print(f"{'Milliseconds':30}{'one':>8}{SPACES:>8}{'queries':>12}{'ratio':>11}")
        met = [compare(page, sites) for page in sites[0].pages]
        met += scheduling()  # the last request was to the large server
    return int(not all(met))


if __name__ == "__main__":
    sys.exit(main())
