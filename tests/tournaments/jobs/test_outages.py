"""Failures that are neither a job's nor a bot's."""

import logging
from pathlib import Path

import pytest
from django.conf import settings
from django.db import Error, connection
from django.db.models.functions import Now
from redis import Redis

from engine.sandbox import HostError, host
from tests.support.cast import active_version, ladder_match
from tournaments.jobs import sandbox
from tournaments.jobs.leases import MOST_ATTEMPTS, work_on
from tournaments.jobs.messages import sweep
from tournaments.jobs.outages import is_outage
from tournaments.ladders.tasks import play_ladder_match
from tournaments.submissions.models import Submission

from .test_leases import fail, finish, make_overdue, stored

pytestmark = pytest.mark.usefixtures("transactional_db")


def write_to_a_full_disk(lease):
    try:
        Path("/dev/full").write_text("a build")
    except OSError as error:
        raise HostError("The build could not be kept.") from error


def lose_the_database(lease):
    with lease.finishing(), connection.cursor() as cursor:
        if settings.ON_POSTGRESQL:
            cursor.execute("SELECT pg_terminate_backend(pg_backend_pid())")
        else:
            cursor.execute("PRAGMA max_page_count = 1")  # it may grow no more
            lease.job.version.bot.versions.update(log="x" * 50_000_000)


def lose_redis(lease):
    Redis(unix_socket_path=str(settings.DATA_FOLDER.path / "none.sock"), retry=None).ping()


@pytest.mark.parametrize("outage", [write_to_a_full_disk, lose_the_database, lose_redis])
def test_an_outage_uses_up_no_attempt(job, outage):
    Submission.objects.update(attempts=MOST_ATTEMPTS - 1)
    work_on(Submission, job.pk, outage)
    connection.close()
    assert (stored(job).status, stored(job).attempts) == ("waiting", MOST_ATTEMPTS - 1)
    assert stored(job).error


def test_an_outage_that_outlasts_the_last_lease_parks_nothing(job):
    def stalled(lease):
        make_overdue()
        sweep()
        assert stored(job).status == "parked"
        write_to_a_full_disk(lease)

    Submission.objects.update(attempts=MOST_ATTEMPTS - 1)
    work_on(Submission, job.pk, stalled)
    assert (stored(job).status, stored(job).attempts) == ("waiting", MOST_ATTEMPTS - 1)


def test_a_wrong_query_is_no_outage():
    with pytest.raises(Error) as raised, connection.cursor() as cursor:
        cursor.execute("SELECT nothing_at_all FROM nowhere")
    assert not is_outage(raised.value)


def test_when_the_sandbox_fails_to_start_the_match_is_retried_and_no_bot_is_blamed(
    ladder, owner, rival, monkeypatch, tmp_path
):
    ladder.deals = 1
    match = ladder_match(ladder, active_version(owner), active_version(rival))
    sandbox.wait_for_sandbox()
    with monkeypatch.context() as broken:
        broken.setattr(host, "SYSTEM_PATH", str(tmp_path))
        play_ladder_match(match.pk)
    match.refresh_from_db()
    assert (match.status, match.attempts) == ("waiting", 1)
    assert match.error.startswith("SandboxError")
    assert sandbox.needs_check.is_set()  # so this process takes no more until it works

    play_ladder_match(match.pk)
    match.refresh_from_db()
    assert match.status == "done"
    assert [seat.faults for seat in match.seats.all()] == [{}, {}]


def test_each_attempt_leaves_one_line_in_the_log(job, caplog):
    caplog.set_level(logging.INFO, "tournaments")
    work_on(Submission, job.pk, fail)
    Submission.objects.update(due_at=Now())
    work_on(Submission, job.pk, finish)
    lines = [(r.levelname, r.job_id, r.queue, r.outcome, r.attempt) for r in caplog.records]
    assert lines == [
        ("ERROR", job.pk, "checks", "failed", 1),
        ("INFO", job.pk, "checks", "done", 2),
    ]
    assert caplog.records[0].error == "OSError: no disk"
