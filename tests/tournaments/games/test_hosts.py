"""A worker plays only the rules that the server has."""

import pytest

from tests.support.cast import active_version, ladder_match, program
from tests.support.hosts import a_host
from tests.tournaments.games.counting import SLUG, absent, files
from tournaments.jobs.models import Host
from tournaments.jobs.routing import WorkingHosts, needs_of, own_lane
from tournaments.ladders.models import Ladder
from tournaments.ladders.roster import update_rosters
from tournaments.ladders.scheduling import top_up
from tournaments.ladders.tasks import play_ladder_match
from tournaments.matches.models import Match
from tournaments.serving import diagnosis
from tournaments.submissions.tasks import check_submission
from tournaments.submissions.uploads import submit


@pytest.fixture
def match(counting, owner, rival):
    versions = [active_version(player, game=SLUG) for player in (owner, rival)]
    return ladder_match(Ladder.objects.get(slug=SLUG), *versions)


def host_with(**games):
    host = a_host(python=[])
    Host.objects.filter(pk=host.pk).update(games=games)
    return host


def test_a_job_goes_to_the_hosts_with_its_rules_and_staff_see_the_others(
    match, counting, staff, client_of
):
    same, _, _ = host_with(counting=counting.digest), host_with(counting="other"), host_with()
    needs = needs_of(Match.objects.all())[match.pk]
    assert WorkingHosts().lanes("ladders", needs) == [own_lane("ladders", same.key)]
    page = client_of(staff).get("/operations/").text
    assert page.count("It has other rules for Count Up than the server.") == 1
    assert page.count("It does not have Count Up.") == 1


def test_a_ladder_that_no_host_can_play_books_nothing(match):
    Match.objects.all().cancel()
    host_with(counting="other")
    update_rosters()
    top_up()
    assert not Match.objects.under_way().exists()


def test_a_worker_with_other_rules_hands_jobs_back_and_its_doctor_says_why(match, add_game, owner):
    submission = submit(owner, SLUG, "new", program()).submissions.get()
    assert diagnosis._games().ok
    with absent(SLUG):
        assert diagnosis._games().detail == "It does not have Count Up."
        check_submission(submission.pk)
    add_game(SLUG, files(goal=True))
    assert diagnosis._games().detail == "It has other rules for Count Up than the server."
    play_ladder_match(match.pk)
    for job in match, submission:
        job.refresh_from_db()
        assert (job.status, job.attempts) == ("waiting", 0)
