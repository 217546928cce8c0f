"""An exception in a game's own code blames no bot, and shows staff the traceback."""

import pytest

from tests.support.cast import active_version, ladder_match, program
from tests.tournaments.games.counting import HTML, SLUG, work_off_checks
from tournaments.jobs.leases import MOST_ATTEMPTS_AT_A_GAME_ERROR
from tournaments.ladders.models import Ladder
from tournaments.ladders.models.ladder import MOST_FAILED_MATCHES
from tournaments.ladders.scheduling import top_up
from tournaments.ladders.tasks import play_ladder_match
from tournaments.matches.models import Match
from tournaments.submissions.tasks import check_submission
from tournaments.submissions.uploads import submit
from tournaments.tables.playing import open_table
from tournaments.tables.tasks import run_table

LINE = "self.actions.append(1 / 0)"


@pytest.fixture
def versions(restart, owner, rival):
    restart(crash=True)
    work_off_checks()
    return [active_version(player, game=SLUG) for player in (owner, rival)]


def fail(job, task):
    """Make its last attempt."""
    type(job)._default_manager.filter(pk=job.pk).update(attempts=MOST_ATTEMPTS_AT_A_GAME_ERROR - 1)
    task(job.pk)
    job.refresh_from_db()
    assert job.status == "parked"
    return job


def test_a_check_a_match_and_a_table_are_parked_until_the_game_is_mended(
    versions, restart, owner, staff, client_of
):
    version = submit(owner, SLUG, "new", program())
    table = open_table(owner, SLUG, versions[:1], first=True)
    table.row.update(seat=1)
    table.opponents.update(seat=0)
    jobs = [
        fail(version.submissions.get(), check_submission),
        fail(ladder_match(Ladder.objects.get(slug=SLUG), *versions), play_ladder_match),
        fail(table, run_table),
    ]
    assert "no fault of your bot" in client_of(owner).get(version.get_absolute_url()).text
    assert not jobs[1].seats.exclude(faults={}).exists()
    assert "no fault of yours" in client_of(owner).get(f"/api/v1/tables/{table.pk}").text
    assert client_of(staff).get("/operations/").text.count(LINE) == len(jobs)

    restart()
    for job in jobs:
        job.refresh_from_db()
    assert [job.status for job in jobs] == ["waiting"] * len(jobs)
    assert [ladder.slug for ladder in Ladder.objects.filter(game=SLUG)] == [SLUG]


def test_a_ladder_stops_after_a_few_such_matches(versions, client):
    ladder = Ladder.objects.get(slug=SLUG)
    error = fail(ladder_match(ladder, *versions), play_ladder_match).error
    for _ in range(MOST_FAILED_MATCHES - 1):
        ladder_match(ladder, *versions)
    Match.objects.update(status="parked", error=error)
    top_up()
    assert not ladder.matches.under_way().exists()
    page = client.get(ladder.get_absolute_url()).text
    assert "own code keeps failing" in page
    assert LINE not in page


def test_a_failure_at_a_persons_move_is_told_and_kept_for_staff(versions, owner, staff, client_of):
    table = open_table(owner, SLUG, versions[:1], first=True)
    for _ in range(2):
        fields = {"since": 1, "action": "1"}
        answer = client_of(owner).post(f"/play/{table.pk}/moves", fields, headers=HTML)
    assert answer.status_code == 409
    assert "not your fault" in answer.text
    assert LINE not in answer.text
    assert client_of(staff).get("/operations/").text.count(LINE) == 1
