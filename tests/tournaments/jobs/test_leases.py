from datetime import timedelta

import pytest
from django.db.models.functions import Now

from tests.support.cast import GAME, program
from tests.support.threads import all_at_once
from tests.support.waiting import eventually
from tournaments.jobs import leases
from tournaments.jobs.leases import MOST_ATTEMPTS, LeaseLostError, claim, work_on
from tournaments.jobs.messages import queue_length, sweep
from tournaments.submissions.models import Submission
from tournaments.submissions.uploads import submit

pytestmark = pytest.mark.usefixtures("transactional_db")


def stored(job):
    return Submission.objects.get(pk=job.pk)


def make_overdue():
    Submission.objects.update(due_at=Now() - timedelta(seconds=1))


def finish(lease):
    with lease.finishing():
        pass


def fail(lease):
    raise OSError("no disk")


def test_only_one_of_many_workers_wins_a_job(job):
    claims = all_at_once(lambda _: claim(Submission, job.pk), range(8))
    assert len([lease for lease in claims if lease]) == 1


def test_a_message_delivered_twice_is_worked_on_once(job):
    worked = []
    for _ in range(2):
        work_on(Submission, job.pk, lambda lease: worked.append(finish(lease)))
    assert len(worked) == 1
    assert stored(job).status == "done"


def test_a_worker_that_returns_after_its_lease_ran_out_stores_nothing(job):
    late = claim(Submission, job.pk)
    make_overdue()
    sweep()
    successor = claim(Submission, job.pk)
    with pytest.raises(LeaseLostError):
        finish(late)
    late.fail("too late to matter")
    assert stored(job).status == "running"
    finish(successor)
    assert stored(job).status == "done"


def test_the_sweep_leaves_a_live_lease_alone(job):
    claim(Submission, job.pk)
    sweep()
    assert stored(job).status == "running"


def test_a_result_that_cannot_be_stored_whole_is_not_stored_at_all(job):
    def store_half(lease):
        with lease.finishing():
            lease.job.version.bot.versions.update(log="half")
            fail(lease)

    work_on(Submission, job.pk, store_half)
    assert (stored(job).status, stored(job).version.log) == ("waiting", "")


def test_a_long_job_renews_its_lease_and_learns_when_it_is_cancelled(job, monkeypatch):
    monkeypatch.setattr(leases, "LEASE_TIME", timedelta(seconds=0.6))
    lease = claim(Submission, job.pk)
    with lease.renewed():
        eventually(lambda: stored(job).due_at > lease.job.due_at)
        Submission.objects.cancel()
        with pytest.raises(LeaseLostError):
            eventually(lease.check)


def test_a_job_that_keeps_failing_is_parked_until_staff_retry_it(job):
    for _ in range(MOST_ATTEMPTS):
        assert stored(job).status == "waiting"
        work_on(Submission, job.pk, fail)
    assert (stored(job).status, stored(job).error) == ("parked", "OSError: no disk")
    Submission.objects.retry()
    work_on(Submission, job.pk, finish)
    assert stored(job).status == "done"


def test_a_job_that_keeps_killing_its_worker_is_parked(job):
    for _ in range(MOST_ATTEMPTS):
        assert claim(Submission, job.pk)
        make_overdue()
        sweep()
    assert stored(job).status == "parked"


def test_a_worker_that_is_stopped_hands_its_job_back_without_using_up_an_attempt(job):
    def stopped(lease):
        raise SystemExit

    with pytest.raises(SystemExit):
        work_on(Submission, job.pk, stopped)
    assert (stored(job).status, stored(job).attempts) == ("waiting", 0)


def test_the_sweep_replaces_lost_messages_and_only_those(job, owner, redis):
    submit(owner, GAME, "second", program())
    make_overdue()
    sweep()
    assert queue_length("checks") == 2
    redis.flushall()
    sweep()
    assert queue_length("checks") == 2
