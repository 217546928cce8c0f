"""Messages for hosts that differ."""

from datetime import timedelta

import pytest
from django.db.models.functions import Now

from tests.support.cast import GAME, active_version, ladder_match, program
from tests.support.hosts import a_host, rewritten
from tournaments.jobs import hosts
from tournaments.jobs.messages import queue_length, sweep
from tournaments.jobs.models import Host
from tournaments.jobs.routing import own_lane
from tournaments.matches.models import Match
from tournaments.submissions.uploads import submit

pytestmark = pytest.mark.usefixtures("transactional_db")


@pytest.fixture
def schedule(ladder, owner, rival):
    def schedule(language, libraries=(), against="python"):
        name = f"bot{Match.objects.count()}"
        first = rewritten(active_version(owner, name), language, libraries)
        return ladder_match(ladder, first, rewritten(active_version(rival, name), against))

    return schedule


@pytest.fixture
def messages(redis):
    """How many are in the common lane, and then in the lane of each host."""

    def count(*hosts, queue="ladders"):
        return [redis.llen(lane) for lane in [queue, *(own_lane(queue, h.key) for h in hosts)]]

    return count


def sweep_later():
    Match.objects.update(due_at=Now() - timedelta(seconds=1))
    sweep()


def test_what_all_can_run_goes_to_whoever_is_free(schedule, messages):
    working_hosts = a_host(python=[]), a_host(python=[], rust=[])
    schedule("python")
    assert messages(*working_hosts) == [1, 0, 0]


@pytest.mark.parametrize("need", [("rust", []), ("python", ["numpy"])], ids=str)
def test_a_match_goes_only_to_the_hosts_that_can_run_it(schedule, messages, need):
    working_hosts = a_host(python=[]), *(a_host(python=["numpy"], rust=[]) for _ in range(2))
    schedule(*need)
    assert messages(*working_hosts) == [0, 0, 1, 1]


def test_matches_scheduled_together_each_go_their_own_way(ladder, owner, rival, messages):
    working_hosts = a_host(python=[]), a_host(python=[], rust=[])
    plain, other = active_version(owner).pk, active_version(rival).pk
    rusty = rewritten(active_version(owner, "rusty"), "rust").pk
    tables = [[plain, other], [other, rusty], [other, plain]]
    matches = [Match(**ladder.terms(), queue="ladders", ladder=ladder) for _ in tables]
    Match.objects.schedule_all(list(zip(matches, tables, strict=True)))
    assert [[seat.version_id for seat in match.seats.all()] for match in matches] == tables
    assert messages(*working_hosts) == [2, 0, 1]


def test_a_check_goes_where_the_most_libraries_are(owner, messages):
    working_hosts = a_host(python=[]), a_host(python=["numpy"])
    submit(owner, GAME, "bot", program())
    assert messages(*working_hosts, queue="checks") == [0, 0, 1]


def test_the_sweep_repairs_each_lane_and_adds_no_copies(schedule, messages, redis):
    working_hosts = a_host(python=[]), a_host(python=[], rust=[])
    for language in ("rust", "python", "rust"):
        schedule(language)
    sweep_later()
    assert messages(*working_hosts) == [1, 0, 2]
    redis.flushall()
    sweep_later()
    assert messages(*working_hosts) == [1, 0, 2]


def test_a_match_that_no_one_host_can_run_waits_for_one_that_can(schedule, messages):
    working_hosts = a_host(python=[], rust=[]), a_host(python=[], java=[])
    match = schedule("rust", against="java")
    schedule("python")
    sweep_later()
    assert messages(*working_hosts) == [1, 0, 0]

    newcomer = a_host(python=[], rust=[], java=[])
    sweep_later()
    assert messages(*working_hosts, newcomer) == [1, 0, 0, 1]
    match.refresh_from_db()
    assert (match.status, match.attempts) == ("waiting", 0)


def test_a_host_that_leaves_takes_its_lanes_and_not_its_namesake(schedule, redis):
    hosts.report(languages=a_host(python=[], rust=[]).languages)
    Host.objects.update(name="twin")
    a_host(python=[])
    schedule("rust")
    assert queue_length("ladders") == 1
    hosts.leave()
    assert redis.keys(f"*{hosts.THIS_HOST.hex}*") == []
    assert Host.objects.filter(name="twin").count() == 1
